// All that is kept of a model's samples. Host only.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/moments.h"
#include "core/moments/co_moments.h"

namespace mcpi {

// Indices of results, with x < y.
struct ResultPair {
  int x = 0;
  int y = 0;

  bool operator==(const ResultPair&) const = default;
};

// Appends each pair of these distinct results that `pairs` lacks.
inline void add_pairs(std::span<const int> results, std::vector<ResultPair>& pairs) {
  for (const int x : results) {
    for (const int y : results) {
      if (x < y && std::ranges::count(pairs, ResultPair{x, y}) == 0) pairs.push_back({x, y});
    }
  }
}

// The default is the summary of no samples, whatever the model.
struct ModelMoments {
  std::vector<Moments> results;
  std::vector<CoMoments> pairs;  // In the order of the ResultPairs that were asked for.

  bool operator==(const ModelMoments&) const = default;
};

inline ModelMoments merge(ModelMoments a, const ModelMoments& b) {
  if (a.results.empty()) return b;
  for (std::size_t i = 0; i < b.results.size(); ++i) a.results[i] = merge(a.results[i], b.results[i]);
  for (std::size_t i = 0; i < b.pairs.size(); ++i) a.pairs[i] = merge(a.pairs[i], b.pairs[i]);
  return a;
}

}  // namespace mcpi
