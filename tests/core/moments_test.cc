#include "core/moments.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "core/distributions.h"
#include "core/moments/model_moments.h"
#include "tests/core/sample_moments.h"

namespace mcpi {
namespace {

template <class Function>
std::vector<double> map_uniforms(int count, Function function) {
  std::mt19937 random(7);
  std::vector<double> values(count);
  for (double& value : values) value = function(standard_uniform<double>(random()));
  return values;
}

// Two passes in long double, whose range holds the square of any double.
long double wide_mean(const std::vector<double>& values) {
  long double sum = 0;
  for (const double value : values) sum += static_cast<long double>(value) - values[0];
  return values[0] + sum / values.size();
}

long double wide_covariance(const std::vector<double>& x, const std::vector<double>& y) {
  const long double mean_x = wide_mean(x);
  const long double mean_y = wide_mean(y);
  long double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - mean_x) * (y[i] - mean_y);
  return sum / (x.size() - 1);
}

void expect_moments_of(const std::vector<double>& values, double tolerance = 1e-12) {
  const Moments moments = moments_of(values);
  const auto mean = static_cast<double>(wide_mean(values));
  const auto deviation = static_cast<double>(std::sqrt(wide_covariance(values, values)));
  EXPECT_EQ(moments.count, values.size());
  EXPECT_EQ(moments.count - moments.nonzero, std::ranges::count(values, 0.0));
  EXPECT_EQ(moments.first_not_finite, kAllFinite);
  EXPECT_EQ(moments.min, std::ranges::min(values));
  EXPECT_EQ(moments.max, std::ranges::max(values));
  EXPECT_NEAR(moments.mean, mean, 1e-15 * std::abs(mean) + 1e-13 * deviation);
  EXPECT_NEAR(moments.standard_deviation() / deviation, 1, tolerance);
  EXPECT_NEAR(moments.standard_error() * std::sqrt(values.size()) / deviation, 1, tolerance);
}

TEST(Moments, HoldAtAnyScale) {
  for (const double scale : {1.0, -1.0, 1e-200, 1e60, 1e200, 1e-305, std::numeric_limits<double>::max()}) {
    SCOPED_TRACE(scale);
    expect_moments_of(map_uniforms(5000, [&](double x) { return scale * x; }));
    expect_moments_of(map_uniforms(5000, [&](double x) { return scale * (2 * x - 1); }));
  }
}

TEST(Moments, SurviveALargeOffset) {
  // A run's mean is rounded to 1e-7 before it merges.
  expect_moments_of(map_uniforms(100'000, [](double x) { return 1e9 + x; }), 1e-8);
}

TEST(Moments, AreTheSameForValuesAddedTogether) {
  std::vector<double> values = map_uniforms(400, [](double x) { return x < 0.2 ? 0 : x - 0.5; });
  values[102] = 1e250;
  for (const double odd : {1.0, numeric::infinity(), numeric::not_a_number()}) {
    values[301] = odd;
    Accumulator<double> singly;
    Accumulator<double> together;
    int refusals = 0;
    for (std::size_t first = 0; first < values.size(); first += 2) {
      const bool added = together.try_add({values[first], values[first + 1]});
      refusals += !added;
      for (const std::size_t i : {first, first + 1}) {
        singly.add(values[i], i);
        if (!added) together.add(values[i], i);
      }
    }
    EXPECT_EQ(together.moments().first_not_finite, odd == 1 ? kAllFinite : 301);
    if (odd != 1) continue;
    EXPECT_EQ(together.moments(), singly.moments());
    EXPECT_EQ(refusals, 2);
  }
}

TEST(Moments, FollowValuesThatDwarfTheFirst) {
  std::vector<double> likelihoods = map_uniforms(5000, [](double x) { return std::exp(-407 - 900 * x * x); });
  for (const double first : {0.0, 5e-324, 1e-300, 1e-177, 1.0}) {
    SCOPED_TRACE(first);
    likelihoods[0] = first;
    expect_moments_of(likelihoods);
  }
  expect_moments_of({0, 1e-300, 1e-200, 1e-100, 1, -1e100, 1e200, 1e300});
}

TEST(Moments, OfAConstantAreExact) {
  for (const double value : {3.14, 0.0, -1e-320, 1e308}) {
    const Moments moments = moments_of(std::vector(1500, value));
    EXPECT_EQ(moments.mean, value);
    EXPECT_EQ(moments.standard_error(), 0);
  }
}

TEST(Moments, OfOneSampleOrNoneHaveNoError) {
  EXPECT_EQ(moments_of({}), Moments{});
  EXPECT_EQ(Accumulator<double>().moments(), Moments{});
  EXPECT_EQ(moments_of({2.5}).mean, 2.5);
  EXPECT_EQ(moments_of({2.5}).standard_error(), 0);
}

TEST(Moments, SumFloatsInDouble) {
  const Moments moments =
      moments_of<float>(1 << 20, [](u64 i) { return 1 + static_cast<float>(i) * 0x1p-20f; });
  EXPECT_EQ(moments.mean, 1.5 - 0x1p-21);
}

TEST(Moments, NameTheFirstValueThatIsNotFinite) {
  for (const double bad : {numeric::not_a_number(), numeric::infinity(), -numeric::infinity()}) {
    for (const u64 at : {0, 1, 511, 512, 1300}) {
      std::vector values(2000, 1.0);
      values[at] = values[at + 2] = values[1999] = bad;
      const Moments moments = moments_of(values);
      EXPECT_EQ(moments.first_not_finite, at);
      EXPECT_EQ(moments.count, 2000);
      EXPECT_TRUE(std::isnan(moments.mean));
    }
  }
}

double measured_correlation(const std::vector<double>& x, const std::vector<double>& y) {
  MergeCounter<ModelMoments> counter;
  for (u64 first = 0; first < x.size(); first += 100) {
    Accumulator<double> of_x;
    Accumulator<double> of_y;
    PairAccumulator of_both;
    for (u64 i = first; i < first + 100; ++i) of_both.add(of_x.add(x[i], i), of_y.add(y[i], i));
    counter.push({{of_x.moments(), of_y.moments()}, {of_both.moments(of_x, of_y)}});
  }
  const ModelMoments total = counter.total();
  return correlation(total.pairs[0], total.results[0], total.results[1]);
}

TEST(CoMoments, GiveTheCorrelationAtAnyScale) {
  const std::vector<std::vector<double>> series = {
      map_uniforms(1100, [](double x) { return x; }),
      map_uniforms(1100, [](double x) { return 1e200 * (1000 - x * x); }),
      map_uniforms(1100, [](double x) { return std::exp(-407 - 900 * x * x); }),
      map_uniforms(1100, [](double x) { return x * std::exp(-407 - 900 * x * x); })};
  for (const auto& x : series) {
    for (const auto& y : series) {
      const long double truth =
          wide_covariance(x, y) / std::sqrt(wide_covariance(x, x) * wide_covariance(y, y));
      EXPECT_NEAR(measured_correlation(x, y), static_cast<double>(truth), 1e-12);
    }
    EXPECT_EQ(measured_correlation(x, std::vector(1100, 3.14)), 0);
  }
}

TEST(ResultPairs, AreListedOnce) {
  std::vector<ResultPair> pairs;
  add_pairs(std::vector{2, 0}, pairs);
  add_pairs(std::vector{0, 1, 2}, pairs);
  EXPECT_EQ(pairs, (std::vector<ResultPair>{{0, 2}, {0, 1}, {1, 2}}));
}

}  // namespace
}  // namespace mcpi
