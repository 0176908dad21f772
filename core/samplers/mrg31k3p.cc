#include "core/samplers/mrg31k3p.h"

#include <array>

namespace mcpi::mrg31k3p {
namespace {

// The matrices of a linear map, from where it takes the unit vectors.
template <class Map>
constexpr Jump matrices_of(Map map) {
  Jump result{};
  for (int column = 0; column < 3; ++column) {
    Generator unit{};
    unit.x[column] = unit.y[column] = 1;
    const Generator image = map(unit);
    for (int row = 0; row < 3; ++row) {
      result.x[row][column] = image.x[row];
      result.y[row][column] = image.y[row];
    }
  }
  return result;
}

constexpr std::array<Jump, kJumps> kDoublings = [] {
  std::array<Jump, kJumps> table{};
  table[0] = {{{0, 1 << 22, 129}, {1, 0, 0}, {0, 1, 0}}, {{1 << 15, 0, 32769}, {1, 0, 0}, {0, 1, 0}}};
  for (int k = 1; k < kJumps; ++k) {
    table[k] = matrices_of([&half = table[k - 1]](const Generator& from) { return half(half(from)); });
  }
  return table;
}();

}  // namespace

const Jump* jumps() { return kDoublings.data(); }

Jump jump_of(u64 steps) {
  return matrices_of([steps](const Generator& from) { return skip(from, steps, jumps()); });
}

Generator stream(u64 number) {
  constexpr Generator kStreamZero{{12345, 12345, 12345}, {12345, 12345, 12345}};
  return skip(kStreamZero, number, jumps() + kStreamSpacingLog2);
}

Generator skip_samples(Generator generator, u64 samples, u32 dimensions) {
  generator = skip(generator, u64{low_word(samples)} * dimensions, jumps());
  return skip(generator, u64{high_word(samples)} * dimensions, jumps() + 32);
}

}  // namespace mcpi::mrg31k3p
