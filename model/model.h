// The model language's entry point: text in, a checked program out. docs/language.md defines the language.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/ir/program.h"
#include "model/source.h"
#include "model/syntax/text.h"

namespace mcpi::model {

struct Model {
  Program program;
  std::vector<double> values;
  Text text;                       // For messages only.
  std::vector<std::string> slips;  // A message for each of the first few variables that are never read.
};

enum class Aim : std::uint8_t {
  kEstimates,
  kDistributions,  // Estimates, and each result's distribution too.
  kRows,           // Each sample's results and the arguments of its statistics, with no weight applied.
};

// Throws an Error of kind kBadInput, whose message is valid UTF-8 and under 2 KB, for a mistake or for a
// model beyond model/limits.h. Takes a fraction of a second on any input, and may be called from many
// threads.
Model compile(const Source& source, Aim aim = Aim::kEstimates);

// The same, but it gives up after so many of the steps that model/limits.h bounds.
std::optional<Model> compile_within(const Source& source, int steps);

}  // namespace mcpi::model
