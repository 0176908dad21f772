// How a number depends on each of up to 64 inputs, which tells whether a sample's own slope is the truth.
#pragma once

#include <array>
#include <cstdint>

#include "core/portable.h"
#include "model/ir/op.h"

namespace mcpi::model {

// What is known of the results where a comparison or a choice switches.
enum class Seam : std::uint8_t {
  kNone,
  kKink,    // They are continuous, but their slopes need not be.
  kSmooth,  // It makes no difference to them, or to their slopes.
};

// Each has a bit for each input.
struct Dependence {
  u64 moves = 0;   // It may change at all.
  u64 slides = 0;  // It has a slope.
  u64 bends = 0;   // That slope may jump.
  u64 jumps = 0;

  bool operator==(const Dependence&) const = default;
  Dependence operator|(const Dependence& other) const {
    return {moves | other.moves, slides | other.slides, bends | other.bends, jumps | other.jumps};
  }

  u64 matters() const { return slides | jumps; }  // Not those that only decide whether it is defined.

  // Of what is constant between the places where this one passes some mark.
  Dependence stepped(Seam seam = Seam::kNone) const {
    return {moves, 0, bends | (seam == Seam::kKink ? slides : 0), jumps | (seam == Seam::kNone ? slides : 0)};
  }
};

constexpr u64 bit_of(int input) { return u64{1} << input; }

// Of what arithmetic, a draw or an index gives.
Dependence dependence_of(Op op, Seam seam, const std::array<Dependence, 3>& operands);

}  // namespace mcpi::model
