#include "engine/job/pilot.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/samplers/philox.h"
#include "engine/job/learning.h"

namespace mcpi {
namespace {

u64 pilot_seed(u64 seed) {
  const philox::Block words = philox::block(seed, 0, philox::kPilotSeedLane, 0);
  return u64{words.word[1]} << 32 | words.word[0];
}

Plan with_values(std::span<const double> values, Plan run) {
  const auto problem = std::make_shared<ModelProblem>(*run.problem.model);
  problem->model.values.assign(values.begin(), values.end());
  run.facts = std::make_shared<ModelFacts>(*problem, run.facts->checksums);
  run.problem.model = problem;
  return run;
}

}  // namespace

// A few tiles take a few milliseconds on one core. A far quantile gets more, for some samples beyond it.
u64 pilot_samples(const ModelProblem& problem) {
  constexpr u64 kLeastTiles = 4;
  constexpr u64 kMostTiles = 32;
  constexpr u64 kLeastSamples = 256;
  constexpr u64 kMostValues = 1 << 22;
  constexpr double kWantedBeyond = 32;
  const model::Program& program = problem.model.program;
  auto wanted = static_cast<double>(kLeastTiles * problem.tile_samples);
  for (const auto& [key, quantile] : program.gathering.quantiles)
    wanted = std::max(wanted, kWantedBeyond / std::min(key.second, 1 - key.second));
  const u64 most =
      std::bit_floor(std::min(kMostTiles * problem.tile_samples, kMostValues / program.results.size()));
  return std::max(std::bit_ceil(static_cast<u64>(std::min(wanted, static_cast<double>(most)))),
                  kLeastSamples);
}

Plan plan_pilot(Plan run) {
  const ModelProblem& model = *run.problem.model;
  const u64 samples = pilot_samples(model);
  Plan pilot{.problem = run.problem,
             .facts = run.facts,
             .layout = Layout(run.problem.sampling.sampler, 1, Tiling{model.tile_samples, samples, 1}),
             .samples = {samples, StopReason::kSamples},
             .time = run.time,
             .confidence = run.confidence,
             .anytime = run.anytime,
             .history = false,
             .warnings = run.warnings};
  pilot.problem.sampling.seed = pilot_seed(run.problem.sampling.seed);
  pilot.problem.replicates = 1;
  pilot.problem.rows = true;
  pilot.sequel = std::make_shared<Plan>(std::move(run));
  return pilot;
}

Plan learn_from(std::span<const double> rows, const Plan& run) {
  return with_values(learned_values(rows, run), run);
}

Plan restore_learned(const Records& state, const Plan& run) {
  run.identity().require_same(state);
  const model::Model& model = run.problem.model->model;
  std::vector<double> values = model.values;
  ByteReader in = state.read(Tag::kLearned);
  for (double& value : std::span(values).last(model.program.learned)) {
    value = in.real();
    require_of_state(!std::isnan(value), "a learned value is no number");
  }
  in.require_done();
  return with_values(values, run);
}

void save_learned(const Plan& run, Records& state) {
  const model::Model& model = run.problem.model->model;
  for (const double value : std::span(model.values).last(model.program.learned))
    state.write(Tag::kLearned).real(value);
}

}  // namespace mcpi
