// Makes a finished model quicker to run. Back ends do so last, so checkpoints, tiles and messages know
// nothing of it.
#pragma once

#include <cstdint>
#include <optional>

#include "model/model.h"

namespace mcpi::model {

// What suits a machine.
enum class Runner : std::uint8_t {
  kCompiler,     // It unrolls loops itself, and keeps a kernel for the same program with other values.
  kInterpreter,  // It pays for each instruction, uniform ones too.
};

// A model with the same results to rounding, the same coordinates, and the old values as the first of its
// own. It is good for these values alone. Gives nothing if there is nothing to gain.
std::optional<Model> quicken(const Model& model, Precision precision, Runner runner);

}  // namespace mcpi::model
