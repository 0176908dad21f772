#include "engine/ledger/rounding.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>

#include "core/point_stream.h"
#include "core/spread.h"
#include "model/eval/evaluate.h"

namespace mcpi {
namespace {

constexpr std::size_t kRememberedModels = 8;  // One with the most data takes 8 MB.

// Cancellation or a long product can make rounding errors far larger than the precision's epsilon. So they
// are measured, against double precision, at as many points as take a few milliseconds. A device's functions
// may all err to one side, so the errors are not trusted to average out.
std::vector<double> measure_errors(const model::Model& model) {
  const model::Program& program = model.program;
  std::vector<Spread> errors(program.results.size());
  for (auto left = std::clamp<std::int64_t>((1 << 19) / (program.cost + 1), 2, 1024); left > 0; --left) {
    const std::vector<u32> words = model_words({}, program.dimension, 0, left);
    const std::vector<double> exact = model::evaluate(model, words);
    const std::vector<double> rounded = model::evaluate(model, words, Precision::kSingle);
    for (std::size_t i = 0; i < errors.size(); ++i) {
      if (std::isfinite(rounded[i] - exact[i])) errors[i].add(rounded[i] - exact[i]);
    }
  }
  std::vector<double> reaches(errors.size());
  std::ranges::transform(errors, reaches.begin(), [](const Spread& error) {
    return error.count < 2 ? 0 : std::abs(error.mean) + std::sqrt(error.variance());
  });
  return reaches;
}

}  // namespace

std::vector<double> single_precision_errors(const model::Model& model, const Fingerprint& fingerprint) {
  using Entry = std::pair<Fingerprint, std::vector<double>>;
  static std::mutex mutex;
  static std::deque<Entry> remembered;

  std::unique_lock lock(mutex);
  const auto found = std::ranges::find(remembered, fingerprint, &Entry::first);
  if (found != remembered.end()) return found->second;
  lock.unlock();
  std::vector<double> errors = measure_errors(model);
  lock.lock();
  if (remembered.size() == kRememberedModels) remembered.pop_front();
  remembered.emplace_back(fingerprint, errors);
  return errors;
}

}  // namespace mcpi
