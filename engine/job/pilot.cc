#include "engine/job/pilot.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/samplers/philox.h"
#include "engine/job/deriving.h"
#include "engine/job/learning.h"

namespace mcpi {
namespace {

Plan with_values(std::vector<double> values, Plan run) {
  ModelProblem problem = *run.problem.model;
  problem.model.values = std::move(values);
  set_model(run, std::move(problem));
  return run;
}

Plan restore_learned(const Records& state, Plan run) {
  run.identity().require_same(state);
  const model::Model& model = run.problem.model->model;
  std::vector<double> values = model.values;
  ByteReader in = state.read(Tag::kLearned);
  for (double& value : std::span(values).subspan(model.program.first_learned, model.program.learned)) {
    value = in.real();
    require_of_state(!std::isnan(value), "a learned value is no number");
  }
  in.require_done();
  run.pilot_samples += pilot_samples(*run.problem.model);
  return with_values(std::move(values), std::move(run));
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

u64 pilot_seed(u64 seed, u32 stage) {
  const PhiloxBlock words = philox_block(philox_keys(seed), stage, kPilotSeedLane, 0);
  return u64{words.word[1]} << 32 | words.word[0];
}

Plan plan_stage(Problem problem, u64 points, u32 stage, Plan run, decltype(Plan::learn) learn) {
  problem.sampling.seed = pilot_seed(run.problem.sampling.seed, stage);
  problem.rows = true;
  const u64 samples = points * problem.replicates;
  if (!problem.sampling.quasi_random()) problem.replicates = 1;
  const Layout layout(problem.sampling.sampler, problem.replicates,
                      Tiling{problem.model->tile_samples, samples / problem.replicates, problem.replicates});
  Plan pilot{.problem = std::move(problem),
             .facts = run.facts,
             .layout = layout,
             .samples = {samples, StopReason::kSamples},
             .time = run.time,
             .confidence = run.confidence,
             .anytime = run.anytime,
             .history = false,
             .warnings = run.warnings,
             .learn = std::move(learn)};
  pilot.sequel = std::make_shared<Plan>(std::move(run));
  return pilot;
}

Plan with_any_pilot(Plan run, const Records& state) {
  const ModelProblem& model = *run.problem.model;
  if (model.model.program.learned == 0) return with_derivatives(std::move(run), state);
  if (state.has(Tag::kLearned)) return with_derivatives(restore_learned(state, std::move(run)), state);
  Problem problem = run.problem;
  problem.replicates = 1;
  const u64 samples = pilot_samples(model);
  return plan_stage(std::move(problem), samples, 0, std::move(run),
                    [](std::vector<double> rows, Plan sequel) {
                      std::vector<double> values = learned_values(std::move(rows), sequel);
                      return with_derivatives(with_values(std::move(values), std::move(sequel)), {});
                    });
}

std::span<const double> learned_in(const model::Model& model) {
  return std::span(model.values).subspan(model.program.first_learned, model.program.learned);
}

void save_learned(const Plan& run, Records& state) {
  for (const double value : learned_in(run.problem.model->model)) state.write(Tag::kLearned).real(value);
}

}  // namespace mcpi
