// The model language's entry point: text in, a checked program out. docs/language.md defines the language.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "model/adapt/method.h"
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

// The same in two halves, for a caller that tries changes of variables in between. These throw as `compile`
// does.
Model compile_draft(const Source& source, Aim aim);
Model finish(Model draft, const Method& method, Precision precision);

// For a pilot: a draft's results with their margins, and that under a method. See model/adapt/method.h.
Model watch_results(Model draft, std::span<const int> results);
Model watch_method(Model watched, const Method& method, bool with_coordinates, Precision precision);

// Like `compile`, but it gives up after so many of the steps that model/limits.h bounds.
std::optional<Model> compile_within(const Source& source, int steps);

}  // namespace mcpi::model
