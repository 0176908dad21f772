#include "engine/job/plan.h"

#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <random>

#include "core/error.h"
#include "engine/job/adapting.h"
#include "engine/job/deriving.h"
#include "engine/job/pilot.h"
#include "engine/job/sizes.h"
#include "engine/state/fingerprint.h"

namespace mcpi {
namespace {

constexpr u64 kDefaultPiSamples = 1'000'000'000;
constexpr u64 kDefaultModelSamples = 1 << 20;
constexpr u64 kDefaultRows = 1024;
constexpr u32 kDefaultReplicates = 16;
constexpr Seconds kToleranceBudget{60};

// A narrow peak leaves no sign in samples that miss it, so a model's tolerance waits for this many tiles.
// That is 2^20 samples of a cheap model, and about a tenth of a second on one core for all but the dearest.
constexpr u64 kLeastTiles = 64;

void check_positive(std::string_view what, std::optional<double> value) {
  if (value && (*value <= 0 || !std::isfinite(*value))) {
    refuse("the {} must be a finite number above 0, not {}", what, *value);
  }
}

std::optional<Tolerance> plan_tolerance(std::optional<double> absolute, std::optional<double> relative) {
  check_positive("tolerance", absolute);
  check_positive("relative tolerance", relative);
  if (!absolute && !relative) return std::nullopt;
  return Tolerance{absolute.value_or(0), relative.value_or(0)};
}

bool has_tolerance(const Request& request) { return request.tolerance || request.relative_tolerance; }

u32 plan_replicates(const Request& request, std::vector<Warning>& warnings) {
  const SamplerInfo& sampler = info(request.sampler);
  const u32 replicates = request.replicates.value_or(kDefaultReplicates);
  if (replicates < 2 || replicates > kMaxReplicates) {
    refuse("replicates must be from 2 to {}, not {}: the bound comes from the spread between them",
           kMaxReplicates, replicates);
  }
  if (sampler.quasi_random()) return replicates;
  if (request.replicates) {
    warnings.push_back(
        {Warning::Code::kUnusedOption, "",
         fmt::format("{} is pseudo-random, so it does not use replicates; leave them out", sampler.name),
         "replicates"});
  }
  return 1;
}

u64 usual_samples(const Request& request) {
  if (request.rows) return kDefaultRows;
  return request.model ? kDefaultModelSamples : kDefaultPiSamples;
}

Limit<u64> plan_samples(const Request& request, const Layout& layout, const Caps& caps,
                        std::vector<Warning>& warnings) {
  const bool capped = caps.samples < kMaxSamples;
  const u64 most = capped ? layout.round_down(caps.samples) : layout.round_up(kMaxSamples);
  if (!request.samples) {
    const u64 usual = usual_samples(request);
    const u64 wanted = layout.round_up(has_tolerance(request) || request.time ? kMaxSamples : usual);
    if (most == 0)
      refuse("this server caps a request at {} samples, fewer than the replicates", caps.samples);
    return wanted <= most ? Limit{wanted, StopReason::kSamples} : Limit{most, StopReason::kCap};
  }

  check_count(*request.samples, caps);
  const u64 count = layout.round_up(*request.samples);
  if (count > most) {
    refuse("{} samples round up to {}, and this server caps a request at {}", *request.samples, count,
           caps.samples);
  }
  if (count != *request.samples) {
    const u64 points = std::min(count / layout.replicates(), layout.max_points());
    warnings.push_back({Warning::Code::kCountRounded, "",
                        fmt::format("the count was rounded up from {} to {}: {} replicates of 2^{} points; "
                                    "ask for such a count to keep it",
                                    *request.samples, count, count / points, std::countr_zero(points)),
                        "samples"});
  }
  return {count, StopReason::kSamples};
}

std::optional<Limit<Seconds>> plan_time(const Request& request, const Caps& caps) {
  std::optional<Seconds> time = request.time;
  if (time) {
    check_positive("time limit", time->count());
    if (caps.time && *time > *caps.time) {
      refuse("the time limit is {} s, and this server caps a request at {} s", time->count(),
             caps.time->count());
    }
  } else if (has_tolerance(request) && !request.samples) {
    time = kToleranceBudget;
  }
  if (caps.time && (!time || *time > *caps.time)) return Limit{*caps.time, StopReason::kCap};
  if (time) return Limit{*time, StopReason::kTime};
  return std::nullopt;
}

u64 plan_seed(const Request& request) {
  if (request.seed) return *request.seed;
  return request.state.empty() ? fresh_seed() : Identity(Records::parse(request.state)).seed();
}

model::Aim aim_of(const Request& request) {
  if (request.rows) return model::Aim::kRows;
  return request.distribution ? model::Aim::kDistributions : model::Aim::kEstimates;
}

// In each replicate, at the first estimate. Those from less than a tile repeat work, and each one sets every
// replicate up again. So they start only as early as something might use them.
u64 first_points(const Plan& plan) {
  const u32 replicates = plan.layout.replicates();
  const u64 points = plan.samples.value / replicates;
  if (plan.problem.rows) return std::min(points, plan.layout.max_points());  // One replicate after another.
  if (plan.history) return 1;
  const u64 most = std::min(plan.problem.model->tile_samples, points);
  if (!plan.tolerance && !plan.forecast_tolerance && !plan.time) return most;
  return std::clamp<u64>(std::bit_floor(kFirstToleranceCheck / replicates), 1, most);
}

void plan_tiles(Plan& plan) {
  if (plan.facts->all_exact && !plan.problem.rows) {
    plan.layout = Layout(Sampler::kPhilox, 1);
    plan.problem.replicates = 1;
    plan.samples = {1, plan.tolerance ? StopReason::kTolerance : StopReason::kSamples};
    plan.warnings.clear();
    return;
  }
  const ModelProblem& model = *plan.problem.model;
  plan.least_to_stop = kLeastTiles * model.tile_samples;
  if (!plan.problem.rows) {
    check_state_size(model, plan.layout);
    plan.bulky = state_bytes(model, plan.layout, kMaxSamples) > kBriskStateBytes;
  }
  plan.layout = Layout(plan.problem.sampling.sampler, plan.layout.replicates(),
                       Tiling{model.tile_samples, first_points(plan), slice_replicates(model)});
}

void check_tolerance_binds(Plan& plan) {
  const model::Program& program = plan.problem.model->model.program;
  std::size_t bins = 0;
  for (const model::Histogram& histogram : program.histograms) bins += histogram.bins;
  if (!plan.tolerance || bins < program.reply_size()) return;
  plan.warnings.push_back(
      {Warning::Code::kUnusedOption, "",
       "a tolerance does not bind a histogram's bins, and the model has no other result; give "
       "a count of samples instead",
       "tolerance"});
}

// A state of a run with one of these options must never pass for one without.
ModelChecksums checksums_of(const Request& request, const model::Source& source, const model::Model& model) {
  std::string options = request.adapt ? "--adapt" : "";
  if (source.sensitivity) options += "--sensitivity";
  if (source.has_derivatives())
    options += fmt::format("--derivatives {} {}", fmt::join(source.derivatives, ";"),
                           fmt::join(source.second_derivatives, ";"));
  const u64 mark = options.empty() ? 0 : checksum(options);
  return {Fingerprint(model).checksum() ^ mark,
          source_checksum(source, model.text, request.distribution) ^ mark};
}

void plan_model(Plan& plan, ModelProblem problem, const ModelChecksums& checksums) {
  plan.problem.model = std::make_shared<ModelProblem>(std::move(problem));
  const model::Model& model = plan.problem.model->model;
  plan.facts = std::make_shared<ModelFacts>(*plan.problem.model, checksums);
  plan_tiles(plan);
  check_tolerance_binds(plan);
  for (const std::string& slip : model.slips) {
    plan.warnings.push_back({Warning::Code::kUnusedVariable, "", slip});
  }

  const Sampling& sampling = plan.problem.sampling;
  const u32 dimensions = plan.problem.dimensions();
  const u32 own = sampling.own_dimensions(dimensions);
  sampling.check(own);
  if (own == dimensions) return;
  plan.warnings.push_back(
      {Warning::Code::kPadded, "",
       fmt::format(
           "the first {} of the model's {} coordinates are quasi-random, which is all that {} has; the "
           "rest come from Philox. The bound still holds; draw what matters most first",
           own, dimensions,
           sampling.generating_vector.empty() ? info(sampling.sampler).name : "the generating vector")});
}

Plan plan_stages(Plan plan, const Request& request, const ModelRequest& asked) {
  std::optional<model::Model> draft;
  if (request.adapt) draft = model::compile_draft(asked.source, aim_of(request));
  ModelProblem problem = draft
                             ? make_model_problem(model::finish(*draft, {}, asked.precision), asked.precision)
                             : make_model_problem(asked.source, asked.precision, aim_of(request));
  const ModelChecksums checksums = checksums_of(request, asked.source, problem.model);
  plan_model(plan, std::move(problem), checksums);
  const bool has_pilot = draft || plan.problem.model->model.program.learned > 0;
  if (asked.source.has_derivatives()) {
    plan.derived = {std::make_shared<model::Source>(asked.source), aim_of(request)};
    if (has_pilot) check_derivatives(plan);
  } else if (!has_pilot) {
    return plan;
  }

  const Records state = request.state.empty() ? Records() : Records::parse(request.state);
  plan.unadapted = plan.identity();
  if (!draft) return with_any_pilot(std::move(plan), state);
  return plan_adapting(std::move(*draft), std::move(plan), state);
}

}  // namespace

void check_count(u64 samples, const Caps& caps) {
  if (samples == 0 || samples > kMaxSamples) refuse("samples must be from 1 to 1e18, not {}", samples);
  if (samples > caps.samples) {
    refuse("{} samples were asked for, and this server caps a request at {}", samples, caps.samples);
  }
}

u64 fresh_seed() {
  // Below 2^53, so that it survives a program that reads JSON's numbers as doubles.
  std::random_device entropy;
  return std::uniform_int_distribution<u64>(0, (u64{1} << 53) - 1)(entropy);
}

Plan make_plan(const Request& request, const Caps& caps) {
  if (std::isnan(request.confidence) || request.confidence <= 0 || request.confidence >= 1) {
    refuse("the confidence must lie between 0 and 1, such as 0.95, not {}", request.confidence);
  }
  if (request.rows && !request.model) refuse("rows come from a model, and the request has none");
  if (request.distribution && !request.model)
    refuse("a distribution is of a model's results, and the request has none");
  if (request.adapt && !request.model) refuse("only a model can be adapted, and the request has none");
  const Sampling sampling{request.sampler, plan_seed(request), request.generating_vector};
  if (request.anytime && sampling.quasi_random()) {
    refuse("anytime bounds need a pseudo-random sampler, and {} is quasi-random", info(request.sampler).name);
  }

  std::vector<Warning> warnings;
  const Layout layout(request.sampler, plan_replicates(request, warnings));
  const Limit<u64> samples = plan_samples(request, layout, caps, warnings);
  Plan plan{
      .problem = {.sampling = sampling, .replicates = layout.replicates(), .rows = request.rows},
      .layout = layout,
      .samples = samples,
      .time = plan_time(request, caps),
      .tolerance = plan_tolerance(request.tolerance, request.relative_tolerance),
      .confidence = request.confidence,
      .anytime = request.anytime,
      .history = request.history,
      .forecast_tolerance = plan_tolerance(request.forecast_tolerance, request.forecast_relative_tolerance),
      .warnings = std::move(warnings)};
  if (!request.model) {
    sampling.check(plan.problem.dimensions());
    return plan;
  }
  return plan_stages(std::move(plan), request, *request.model);
}

void set_model(Plan& plan, ModelProblem problem) {
  plan.problem.model = std::make_shared<ModelProblem>(std::move(problem));
  plan.facts = std::make_shared<ModelFacts>(*plan.problem.model, plan.facts->checksums);
  plan_tiles(plan);
}

}  // namespace mcpi
