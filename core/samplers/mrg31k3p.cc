#include "core/samplers/mrg31k3p.h"

#include <array>

namespace mcpi {
namespace {

// The matrices of a linear map, from where it takes the unit vectors.
template <class Map>
constexpr MrgJump matrices_of(Map map) {
  MrgJump result{};
  for (int column = 0; column < 3; ++column) {
    Mrg unit{};
    unit.x[column] = unit.y[column] = 1;
    const Mrg image = map(unit);
    for (int row = 0; row < 3; ++row) {
      result.x[row][column] = image.x[row];
      result.y[row][column] = image.y[row];
    }
  }
  return result;
}

constexpr std::array<MrgJump, kMrgJumps> kDoublings = [] {
  std::array<MrgJump, kMrgJumps> table{};
  table[0] = {{{0, 1 << 22, 129}, {1, 0, 0}, {0, 1, 0}}, {{1 << 15, 0, 32769}, {1, 0, 0}, {0, 1, 0}}};
  for (int k = 1; k < kMrgJumps; ++k) {
    table[k] =
        matrices_of([half = &table[k - 1]](const Mrg& from) { return mrg_jump(mrg_jump(from, half), half); });
  }
  return table;
}();

}  // namespace

const MrgJump* mrg_jumps() { return kDoublings.data(); }

MrgJump mrg_jump_of(u64 steps) {
  return matrices_of([steps](const Mrg& from) { return mrg_skip(from, steps, mrg_jumps()); });
}

Mrg mrg_stream(u64 number) {
  constexpr Mrg kStreamZero{{12345, 12345, 12345}, {12345, 12345, 12345}};
  return mrg_skip(kStreamZero, number, mrg_jumps() + kMrgStreamSpacingLog2);
}

Mrg mrg_skip_samples(Mrg state, u64 samples, u32 dimensions) {
  state = mrg_skip(state, u64{low_word(samples)} * dimensions, mrg_jumps());
  return mrg_skip(state, u64{high_word(samples)} * dimensions, mrg_jumps() + 32);
}

}  // namespace mcpi
