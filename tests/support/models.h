// Models whose answers are known, and ways to compare results.
#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>

#include "engine/estimate.h"
#include "engine/request.h"

namespace mcpi::test {

struct Integral {
  const char* name;
  const char* text;
  double value;
  u64 enough_samples = 1 << 12;  // For a mean to be near enough to normal.
};

// Genz's families, Keister's integral and others from the literature.
std::span<const Integral> known_integrals();

inline constexpr const char* kStatisticsModel =
    "y = normal(0, 1); report s = sd(y); report r = correlation(y, y + normal(0, 1))\n"
    "report q = quantile(y, 0.99); report tail = shortfall(y, 0.95); report h = histogram(y, 3, 0, 3)";
inline constexpr const char* kWeightedModel =
    "y = normal(0, 1); log_weight(-(y - 1)^2 / 2); out m = y; report s = sd(y); report q = median(y)\n"
    "report h = histogram(y, 2, 0, 2)";

// A file in examples/, such as "asian". The posterior comes with its observations.
ModelRequest example(const std::string& name);

// With the seed 1.
Request model_request(const std::string& text, u64 samples, Sampler sampler = Sampler::kPhilox,
                      Precision precision = Precision::kDouble);

inline bool covers(const Result& result, double truth) {
  return result.lower <= truth && truth <= result.upper;
}

// Whether the result is within five standard errors of a value that has an error of its own.
testing::AssertionResult agrees(const Result& result, double truth, double truth_error = 0);

// The blocks of one of a slice's replicates, merged. Each replicate has as many.
ModelMoments total_of(const Tally& tally, const Slice& slice, u32 replicate);

// Every number of a summary in hexadecimal, to compare bit for bit.
std::string bits_of(const Summary& summary);

}  // namespace mcpi::test
