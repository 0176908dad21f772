// Points on either side of the arc, for the hit test and the filters that stand in for it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "core/portable.h"

namespace mcpi::test {

struct Cell {
  u32 x, y;
};

// The definition, in wider integers: the cell's centre, doubled, against a radius of 2^33.
inline bool centre_is_inside(Cell cell) {
  const __uint128_t x = 2 * u64{cell.x} + 1;
  const __uint128_t y = 2 * u64{cell.y} + 1;
  return x * x + y * y < __uint128_t{1} << 66;
}

// At distances from the arc of 0 to 2^14 cells, which spans the filters' margins.
inline std::vector<Cell> cells_near_the_arc() {
  std::mt19937 random(1);
  std::vector<Cell> cells = {{0, ~0U}, {~0U, 0}, {~0U, 65535}, {~0U, 65536}};
  for (int i = 0; i < 200'000; ++i) {
    const auto x = static_cast<u32>(random() >> (i % 5 == 0 ? random() % 32 : 0));
    const auto reach = std::int64_t{1} << random() % 15;
    const auto arc = static_cast<std::int64_t>(std::sqrt(0x1p64L - static_cast<long double>(x) * x));
    const std::int64_t y = arc + std::uniform_int_distribution(-reach, reach)(random);
    const auto clamped = static_cast<u32>(std::clamp<std::int64_t>(y, 0, ~0U));
    cells.push_back(i % 2 == 0 ? Cell{x, clamped} : Cell{clamped, x});
  }
  return cells;
}

// Checks a filter that gives 1 for a hit, 0 for a miss and -1 for doubt. It returns how often it was wrong,
// and how often in doubt.
template <class Verdict>
std::pair<int, int> wrong_and_doubtful(Verdict verdict) {
  std::pair<int, int> counts;
  for (const Cell cell : cells_near_the_arc()) {
    const int said = verdict(cell);
    counts.first += said >= 0 && (said == 1) != centre_is_inside(cell);
    counts.second += said < 0;
  }
  return counts;
}

}  // namespace mcpi::test
