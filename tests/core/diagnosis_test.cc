#include "core/moments/diagnosis.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "core/distributions.h"
#include "core/moments/tail.h"
#include "tests/core/sample_moments.h"

namespace mcpi {
namespace {

class SeededDraws {
 public:
  explicit SeededDraws(u32 seed) : random_(seed) {}
  double uniform() { return standard_uniform<double>(random_()); }
  double normal() { return standard_normal<double>(random_()); }

 private:
  std::mt19937 random_;
};

constexpr int kTailSeeds = 3;

template <class ValueAt>
bool has_heavy_tail(u64 count, ValueAt value_at, ValueRange range) {
  Extremes extremes;
  const Moments moments = moments_of(count, [&](u64 i) {
    const double value = value_at(i);
    extremes.add(value);
    return value;
  });
  return judge_tails(moments, extremes, range, moments.standard_error(), false).heavy;
}

int heavy_tail_warnings(u64 count, double (*sample)(SeededDraws&), ValueRange range = {}) {
  int warnings = 0;
  for (u32 seed = 1; seed <= kTailSeeds; ++seed) {
    SeededDraws draws(seed);
    warnings += has_heavy_tail(count, [&](u64) { return sample(draws); }, range);
  }
  return warnings;
}

TEST(Diagnosis, SeesAnInfiniteVariance) {
  const auto singular = [](SeededDraws& draws) {
    const double x = draws.uniform();
    return std::log(x) / std::sqrt(x);
  };
  EXPECT_EQ(heavy_tail_warnings(1 << 20, singular), kTailSeeds);
}

TEST(Diagnosis, SeesAVarianceThatTheSamplesHaveNotReached) {
  const auto product = [](SeededDraws& draws) {
    double value = 1;
    for (int j = 0; j < 30; ++j) value *= 3 * std::pow(draws.uniform(), 2);
    return value;
  };
  EXPECT_EQ(heavy_tail_warnings(1 << 17, product, {0, std::pow(3, 30)}), kTailSeeds);
}

TEST(Diagnosis, PassesAPeakWhoseHeightIsKnown) {
  const auto corner_peak = [](SeededDraws& draws) {
    double sum = 1;
    for (const double a : {1.0, 1.5, 2.0, 2.5, 3.0}) sum += a * draws.uniform();
    return std::pow(sum, -6);
  };
  EXPECT_EQ(heavy_tail_warnings(1 << 20, corner_peak, {0, 1}), 0);
}

TEST(Diagnosis, SeesALoneOutlierInAKnownRange) {
  const auto value_at = [](u64 i) { return i == 7 ? 1 : 1e-3 * static_cast<double>(i % 2); };
  EXPECT_TRUE(has_heavy_tail(100'000, value_at, {0, 1}));
}

TEST(Diagnosis, PassesALognormal) {
  EXPECT_EQ(heavy_tail_warnings(1 << 20, [](SeededDraws& d) { return std::exp(d.normal()); }), 0);
}

TEST(Diagnosis, PassesLightTailsAndRareEvents) {
  const std::vector<double (*)(SeededDraws&)> samplers = {
      [](SeededDraws& d) { return 1e200 * d.normal(); },
      [](SeededDraws& d) { return std::max(std::exp(0.2 * d.normal()) - 1, 0.0); },
      [](SeededDraws& d) { return std::max(std::exp(0.2 * d.normal()) - 2, 0.0); },
      [](SeededDraws& d) { return d.uniform() < 1e-4 ? 1.0 : 0.0; }};
  for (const auto sample : samplers) {
    for (const u64 count : {100, 100'000}) EXPECT_EQ(heavy_tail_warnings(count, sample), 0) << count;
  }
}

TEST(Extremes, AreBothEndsOfTheSortedValuesInWhateverOrderTheyCome) {
  std::mt19937 random(1);
  for (const std::size_t count : {0, 5, 64, 65, 1000}) {
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<double>(random() % 200) - 100;
    Extremes halves[2];
    for (std::size_t i = 0; i < count; ++i) halves[i % 2].add(values[i]);
    halves[1].add(NAN);
    halves[1].add(halves[0].values());

    std::ranges::sort(values);
    if (count > Extremes::kCapacity) values.erase(values.begin() + kTailValues, values.end() - kTailValues);
    EXPECT_TRUE(std::ranges::equal(halves[1].values(), values)) << count;
  }
}

TEST(Diagnosis, CountsHits) {
  const auto hits = [](u64 count) { return moments_of(1000, [=](u64 i) { return i < count ? 0.5 : 0.0; }); };
  EXPECT_TRUE(has_no_hits(hits(0)));
  EXPECT_FALSE(has_few_hits(hits(0)));
  EXPECT_TRUE(has_few_hits(hits(kFewHits - 1)));
  EXPECT_FALSE(has_few_hits(hits(kFewHits)));
  EXPECT_FALSE(has_few_hits(moments_of({1, 2, 3})));
  EXPECT_TRUE(has_no_spread(hits(1000)));
  EXPECT_FALSE(has_no_spread(hits(999)));
}

TEST(Diagnosis, SeesUnderflowInEitherPrecision) {
  EXPECT_TRUE(underflows(moments_of({0, 1e-320, 3e-310}), Precision::kDouble));
  EXPECT_FALSE(underflows(moments_of({0, 1e-320, 1e-177}), Precision::kDouble));
  EXPECT_TRUE(underflows(moments_of({0, 1e-44, 1e-40}), Precision::kSingle));
  EXPECT_FALSE(underflows(moments_of({-1, 1}), Precision::kSingle));
}

}  // namespace
}  // namespace mcpi
