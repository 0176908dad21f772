// Batches of numbers for the kernels' tests.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "core/distributions.h"
#include "cpu/model/lanes.h"

namespace mcpi::cpu {

template <class T>
struct alignas(64) Row : std::array<T, kMaxBatch> {};

// The ends of the range, whole numbers, and sizes in between, with both signs.
template <class T>
Row<T> awkward_numbers(u32 seed) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> sizes = {0, 0.5, 1, 2, 3, 88.5, 100, 709.5, 740, 0x1p31, 0x1p53};
  sizes.insert(sizes.end(), {Limits::denorm_min(), Limits::min() / 3, Limits::min(), Limits::max(),
                             Limits::infinity(), Limits::quiet_NaN()});
  std::mt19937 random(seed);
  Row<T> row;
  for (T& number : row) {
    const u32 pick = random() % (2 * sizes.size());
    const T size = pick < sizes.size() ? sizes[pick] : std::exp(4 * standard_normal<T>(random()));
    number = random() % 2 ? size : -size;
  }
  return row;
}

}  // namespace mcpi::cpu
