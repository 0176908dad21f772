#include "engine/job/adapting.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/job/pilot.h"
#include "engine/job/tile.h"
#include "engine/state/saved_method.h"

namespace mcpi {
namespace {

Plan adapted(const model::Model& draft, adapt::Outcome outcome, Plan run) {
  const Precision precision = run.problem.model->precision;
  if (outcome.method.rotates() || outcome.method.weighs())
    set_model(run, make_model_problem(model::finish(draft, outcome.method, precision), precision));
  run.adapting_samples = run.pilot_samples;
  run.adaptation = std::make_shared<adapt::Outcome>(std::move(outcome));
  return run;
}

Plan next_plan(const std::shared_ptr<adapt::Adapter>& adapter, u32 number, Plan run) {
  std::optional<adapt::Stage> stage = adapter->next_stage();
  if (!stage) return with_any_pilot(adapted(adapter->draft(), adapter->outcome(), std::move(run)), {});
  Problem problem = run.problem;
  problem.model =
      std::make_shared<ModelProblem>(make_model_problem(std::move(stage->model), problem.model->precision));
  problem.replicates = stage->replicates;
  return plan_stage(std::move(problem), stage->points, number, std::move(run),
                    [adapter, number](std::vector<double> rows, Plan sequel) {
                      adapter->take(std::move(rows));
                      return next_plan(adapter, number + 1, std::move(sequel));
                    });
}

std::string counted(int count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void allow_for_blur(double blur, Result& result, std::vector<Warning>& warnings) {
  constexpr double kUsual = 1e-7;  // A plain run's draws have as much.
  constexpr double kHopeless = 0.05;
  if (blur < kUsual || result.support == Support::kExact) return;
  const double sampling = result.half_width();
  const double reach = blur * std::abs(result.value);
  result.lower -= reach;
  result.upper += reach;
  if (blur > kHopeless) result.support = Support::kNone;
  if (blur <= kHopeless && reach <= sampling) return;
  warnings.push_back(
      {Warning::Code::kResolution, result.name,
       fmt::format(
           "it rests on tails that its draws barely resolve, which {}; normal, uniform and exponential "
           "draws, and what is made of them, reach the furthest",
           blur > kHopeless ? "may cut off much of it" : "sets the bound")});
  if (blur <= kHopeless) warnings.back().moot_above = result.half_width();
}

}  // namespace

Plan plan_adapting(model::Model draft, Plan run, const Records& state) {
  if (!state.has(Tag::kAdapted)) {
    const auto work = [](const model::Model& model) { return cpu_work(model.program); };
    const u64 seed = pilot_seed(run.problem.sampling.seed, 1);
    const auto adapter =
        std::make_shared<adapt::Adapter>(std::move(draft), run.problem.model->precision, seed, work);
    return next_plan(adapter, 2, std::move(run));
  }
  run.identity().require_same(state);
  ByteReader in = state.read(Tag::kAdapted);
  run.pilot_samples = in.word();
  adapt::Outcome outcome{.has_settled = in.word() != 0};
  if (const double gain = in.real(); gain > 0) outcome.gain = gain;
  outcome.blur = in.real();
  require_of_state(outcome.blur >= 0 && std::isfinite(outcome.blur), "its blur is no share");
  outcome.method = restore_method(draft.program.dimension, in);
  in.require_done();
  return with_any_pilot(adapted(draft, std::move(outcome), std::move(run)), state);
}

void save_adaptation(const Plan& run, Records& state) {
  if (!run.adaptation) return;
  ByteWriter& out = state.write(Tag::kAdapted);
  out.word(run.adapting_samples);
  out.word(run.adaptation->has_settled ? 1 : 0);
  out.real(run.adaptation->gain.value_or(0));
  out.real(run.adaptation->blur);
  save_method(run.adaptation->method, out);
}

Adaptation describe(const adapt::Outcome& outcome) {
  Adaptation found{.gain = outcome.gain, .settled = outcome.has_settled};
  const auto add = [&](const char* change, const std::string& words) {
    found.description += (found.changes.empty() ? "" : ", and ") + words;
    found.changes.emplace_back(change);
  };
  const model::Method& method = outcome.method;
  if (method.rotates())
    add("rotate", "rotated the normal draws onto " + counted(method.rotation.directions, "direction"));
  if (std::holds_alternative<learn::Stretch>(method.map))
    add("stretch", "stretched each axis toward where it matters");
  if (const auto* mixture = std::get_if<learn::Mixture>(&method.map))
    add("shift", "shifted the draws to a mixture of " + counted(mixture->regions, "fitted normal"));
  if (found.changes.empty()) found.description = "found nothing better than the model as it is";
  return found;
}

void allow_for_adaptation(const adapt::Outcome& outcome, Summary& summary) {
  for (Result& result : summary.results) allow_for_blur(outcome.blur, result, summary.warnings);
  if (outcome.has_settled) return;
  if (!outcome.method.weighs()) {
    summary.warnings.push_back(
        {Warning::Code::kUnsettled, "",
         "the pilot could not find where some result comes from, so the run draws as it would "
         "without adapting; narrow the ranges, or draw nearer to what matters"});
    return;
  }
  summary.warnings.push_back(
      {Warning::Code::kUnsettled, "",
       "the pilot did not settle, so the run may miss a region that matters and no bound can be "
       "trusted; compare another seed, narrow the ranges, or run without adapting",
       "adapt"});
  for (Result& result : summary.results) {
    if (result.support != Support::kExact) result.support = Support::kNone;
  }
}

}  // namespace mcpi
