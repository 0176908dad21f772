#include "engine/adapt/directions.h"

#include <algorithm>
#include <cmath>

#include "core/point_stream.h"
#include "model/eval/gradient.h"

namespace mcpi::adapt {
namespace {

// So that each result counts alike.
void append_scaled(std::span<const double> gradients, std::vector<double>& all) {
  const double largest = std::max(-std::ranges::min(gradients), std::ranges::max(gradients));
  double squares = 0;
  for (const double each : gradients) squares += std::pow(each / largest, 2);
  if (!std::isnormal(largest) || !std::isfinite(squares)) return;
  for (const double each : gradients) all.push_back(each / largest / std::sqrt(squares));
}

}  // namespace

std::optional<learn::Directions> find_directions(const model::Model& model, u64 seed, int count) {
  constexpr std::int64_t kSteps = 1 << 18;  // Of the tape, which take a few milliseconds.
  constexpr std::int64_t kMostValues = 1 << 21;
  const model::Program& program = model.program;
  const std::int64_t results = std::ssize(program.results);
  const std::int64_t points = std::clamp<std::int64_t>(
      std::min(kSteps / (program.cost * (2 + results) / 4 + 1), kMostValues / (results * program.dimension)),
      8, 256);

  const Sampling sampling{Sampler::kPhilox, seed};
  model::Tape tape(model);
  std::vector<std::vector<double>> by_result(results);
  for (std::int64_t point = 0; point < points; ++point) {
    tape.run(model_words(sampling, program.dimension, 0, point));
    for (std::int64_t i = 0; i < results; ++i)
      std::ranges::copy(tape.gradient(program.results[i]), std::back_inserter(by_result[i]));
  }
  std::vector<double> all;
  for (const std::vector<double>& gradients : by_result) append_scaled(gradients, all);
  if (all.empty()) return std::nullopt;
  return learn::leading_directions(all, program.dimension, count);
}

}  // namespace mcpi::adapt
