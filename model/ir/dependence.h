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

// Each mask has a bit for each input.
struct Dependence {
  u64 moves = 0;   // It may change at all.
  u64 slides = 0;  // It has a slope.
  u64 bends = 0;   // That slope may jump.
  u64 jumps = 0;
  u64 stairs = 0;  // Many samples jump at one place, as where a count meets a threshold.
  bool is_drawn = false;
  bool is_diffuse = false;  // It slides with a coordinate.

  bool operator==(const Dependence&) const = default;
  Dependence operator|(const Dependence& other) const {
    return {moves | other.moves,           slides | other.slides, bends | other.bends,
            jumps | other.jumps,           stairs | other.stairs, is_drawn || other.is_drawn,
            is_diffuse || other.is_diffuse};
  }

  u64 matters() const { return slides | jumps; }  // Not those that only decide whether it is defined.

  // Of what is constant between the places where this one passes some mark.
  Dependence stepped(Seam seam = Seam::kNone) const {
    const u64 passing = seam == Seam::kNone ? slides : 0;
    return {moves,
            0,
            bends | (seam == Seam::kKink ? slides : 0),
            jumps | passing,
            stairs | (is_drawn && !is_diffuse ? passing : 0),
            is_drawn};
  }
};

constexpr u64 bit_of(int input) { return u64{1} << input; }

// Of what arithmetic, a draw or an index gives.
Dependence dependence_of(Op op, Seam seam, const std::array<Dependence, 3>& operands);

}  // namespace mcpi::model
