#include "core/intervals.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/spread.h"

namespace mcpi {
namespace {

TEST(Intervals, MultipliersMatchTheTables) {
  EXPECT_NEAR(normal_multiplier(0.95), 1.959964, 1e-6);
  EXPECT_NEAR(student_multiplier(0.95, 15), 2.131450, 1e-6);
  EXPECT_NEAR(student_multiplier(0.99, 1), 63.65674, 1e-5);
}

TEST(Intervals, ExtremeConfidencesStayFinite) {
  for (const double confidence : {1e-300, std::nextafter(1.0, 0.0)}) {
    EXPECT_TRUE(std::isfinite(normal_multiplier(confidence)));
    EXPECT_TRUE(std::isfinite(student_multiplier(confidence, 1)));
    EXPECT_TRUE(std::isfinite(student_multiplier(confidence, u64{1} << 40)));
    EXPECT_LE(anytime_interval(3, 4, confidence).upper, 1);
  }
}

TEST(Intervals, WilsonsEndsSolveTheScoreEquation) {
  const auto [lower, upper] = wilson_interval(81, 263, 0.95);
  const auto score = [](double p) { return (81.0 / 263 - p) / std::sqrt(p * (1 - p) / 263); };
  EXPECT_NEAR(score(lower), 1.959964, 1e-6);
  EXPECT_NEAR(score(upper), -1.959964, 1e-6);
}

TEST(Intervals, WilsonKeepsAWidthWhenNothingOrEverythingHit) {
  EXPECT_EQ(wilson_interval(0, 20, 0.95).lower, 0);
  EXPECT_NEAR(wilson_interval(0, 20, 0.95).upper, 0.1611, 1e-4);
  EXPECT_EQ(wilson_interval(20, 20, 0.95).upper, 1);
  EXPECT_NEAR(wilson_interval(20, 20, 0.95).lower, 0.8389, 1e-4);
}

TEST(Intervals, AnytimeEndsLieWhereTheMixtureReachesItsThreshold) {
  const auto log_mixture = [](double hits, double trials, double p) {
    return std::log(std::beta(hits + 1, trials - hits + 1)) - hits * std::log(p) -
           (trials - hits) * std::log1p(-p);
  };
  const auto [lower, upper] = anytime_interval(400, 500, 0.95);
  EXPECT_NEAR(log_mixture(400, 500, lower), std::log(20), 0.002);
  EXPECT_NEAR(log_mixture(400, 500, upper), std::log(20), 0.002);
  EXPECT_NEAR(log_mixture(0, 500, anytime_interval(0, 500, 0.95).upper), std::log(20), 1e-9);
}

TEST(Intervals, AnytimeReachesAFewStandardErrorsAtAnyCount) {
  const auto reach = [](u64 trials) {
    const auto [lower, upper] = anytime_interval(trials / 1000 * 785, trials, 0.95);
    return (upper - lower) / 2 / std::sqrt(0.785 * 0.215 / static_cast<double>(trials));
  };
  EXPECT_NEAR(reach(1'000'000'000), 5.2, 0.05);
  EXPECT_NEAR(reach(1'000'000'000'000'000'000), 6.88, 0.05);
}

TEST(Spread, KeepsASmallVarianceBesideALargeMean) {
  Spread spread;
  for (const double offset : {4, 7, 13, 16}) spread.add(1e12 + offset);
  EXPECT_EQ(spread.mean, 1e12 + 10);
  EXPECT_EQ(spread.variance(), 30);
}

}  // namespace
}  // namespace mcpi
