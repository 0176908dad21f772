// Bounds on what a program computes, by interval arithmetic.
#pragma once

#include <span>
#include <vector>

#include "core/moments/value_range.h"
#include "model/ir/program.h"

namespace mcpi::model {

// By result. A range holds every finite value, to rounding, and may be far too wide. The program runs once.
// Normal draws and their like count as unbounded, though 32 bits cut their tails.
std::vector<ValueRange> result_ranges(const Program& program, std::span<const double> values);

// By register: the same over all its passes.
std::vector<ValueRange> register_ranges(const Program& program, std::span<const double> values);

// By instruction: the range of the operand `a` of each draw, over all its passes.
std::vector<ValueRange> draw_operand_ranges(const Program& program, std::span<const double> values);

}  // namespace mcpi::model
