// Programs that run each row of the table of operations on its own, for holding back ends to the rows'
// meanings.
#pragma once

#include <vector>

#include "core/precision.h"
#include "model/model.h"

namespace mcpi::model {

// Every operation that can work in one type. The operands come from the values, so one kernel serves all
// cases.
struct Probe {
  Type type = Type::kVarying;
  Precision precision = Precision::kDouble;

  // Each operation has two results: its value, and that held between -1 and 1. A tally says only that a value
  // is not finite, and the second then tells NaN and the two infinities apart.
  Model model;
  std::vector<Op> ops;  // By result.

  // Values for the model, of which the first is the operand a. They are exact in the precision.
  std::vector<std::vector<double>> cases;
};

std::vector<Probe> make_probes();

}  // namespace mcpi::model
