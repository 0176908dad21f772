// One sample at a time: the reference that back ends are tested against.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/portable.h"
#include "core/precision.h"
#include "model/model.h"

namespace mcpi::model {

// The results of the sample with these coordinates, of which there must be at least program.dimension. In
// single precision each operation is rounded correctly, which a back end's need not be.
std::vector<double> evaluate(const Model& model, std::span<const u32> words,
                             Precision precision = Precision::kDouble);

// Tells the user why a result is not finite at this sample, in one line of under 2 KB: "'result' is NaN at
// x = 0.25: log(-0.25) is not finite (line 1, column 1)". If a back end saw the fault in single precision
// only, it says so.
std::string describe_fault(const Model& model, std::span<const u32> words, int result);

}  // namespace mcpi::model
