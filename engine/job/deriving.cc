#include "engine/job/deriving.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/error.h"
#include "core/learn/step_search.h"
#include "engine/job/pilot.h"
#include "model/differentiator.h"

namespace mcpi {
namespace {

constexpr u32 kFirstStepStage = 1 << 16;  // Past any of adaptation's.

class Deriver {
 public:
  explicit Deriver(const Plan& run)
      : precision_(run.problem.model->precision),
        differentiator_(*run.derived.source, run.derived.aim,
                        run.adaptation ? run.adaptation->method : model::Method(), precision_,
                        learned_in(run.problem.model->model)) {}

  std::size_t params() const { return differentiator_.params().size(); }
  bool takes_differences() const { return !differentiator_.gauges().empty(); }
  ModelProblem problem(std::span<const learn::Step> steps) const {
    return make_model_problem(differentiator_.model(steps), precision_);
  }

  void start_searches() {
    for (const auto& gauge : differentiator_.gauges()) {
      const auto is_legal = [this, param = gauge.param](double nudge) {
        const std::optional<std::string> objection = differentiator_.objection(param, nudge);
        if (objection) objection_ = *objection;
        return !objection;
      };
      searches_.try_emplace(gauge.param, differentiator_.params()[gauge.param].value, precision_, is_legal);
      require_possible(gauge.param);
    }
  }

  bool is_done() const {
    return std::ranges::all_of(searches_, [](const auto& each) { return each.second.is_done(); });
  }

  std::vector<learn::Step> trial() const {
    std::vector<learn::Step> steps(params());
    for (const auto& [param, search] : searches_) steps[param] = search.trial();
    return steps;
  }

  void take(std::span<const double> rows, std::size_t width) {
    for (auto& [param, search] : searches_) {
      if (search.is_done()) continue;
      objection_ = "some results are not finite there";
      search.take(size_in(param, rows, width));
      require_possible(param);
    }
  }

  std::vector<learn::Step> chosen(const std::optional<Tolerance>& tolerance) const {
    std::vector<learn::Step> steps(params());
    for (const auto& [param, search] : searches_) {
      const auto slope = slopes_.find(param);
      const double unit = slope != slopes_.end() && slope->second > 0 ? slope->second : 1;
      steps[param] = search.chosen(tolerance ? std::max(tolerance->relative, tolerance->absolute / unit) : 1);
    }
    return steps;
  }

 private:
  void require_possible(int param) const {
    if (searches_.at(param).is_possible()) return;
    refuse(
        "'{}' cannot be moved a little either way, so it has no derivatives; name only the others. If it "
        "moves: {}",
        differentiator_.params()[param].name, objection_);
  }

  // A sample whose own value is not finite is left out: the run finds and explains such a one.
  std::optional<double> size_in(int param, std::span<const double> rows, std::size_t width) {
    double size = 0;
    for (const auto& gauge : differentiator_.gauges()) {
      if (gauge.param != param) continue;
      std::array<std::vector<double>, 3> columns;
      auto& [base, fine, coarse] = columns;
      for (std::size_t at = 0; at < rows.size(); at += width) {
        if (!std::isfinite(rows[at + gauge.base])) continue;
        base.push_back(rows[at + gauge.base]);
        fine.push_back(rows[at + gauge.fine]);
        coarse.push_back(rows[at + gauge.coarse]);
        if (!std::isfinite(fine.back() + coarse.back())) return std::nullopt;
      }
      const learn::StepReading reading(base, fine, coarse, searches_.at(param).trial().near);
      size = std::max(size, reading.size);
      if (gauge.is_shown) slopes_[param] = std::max(slopes_[param], reading.slope);
    }
    return size;
  }

  Precision precision_;
  model::Differentiator differentiator_;
  std::map<int, learn::StepSearch> searches_;  // By param.
  std::map<int, double> slopes_;               // Likewise: the greatest of any result's.
  std::string objection_;                      // The latest.
};

u64 step_samples(const ModelProblem& problem) {
  constexpr u64 kMostValues = 1 << 21;
  const u64 most = std::bit_floor(kMostValues / problem.model.program.results.size());
  return std::min(std::clamp<u64>(16 * problem.tile_samples, 256, 8192), most);
}

Plan with_steps(const Deriver& deriver, std::vector<learn::Step> steps, u64 samples, Plan run) {
  set_model(run, deriver.problem(steps));
  if (!deriver.takes_differences()) return run;
  run.derived.steps = std::move(steps);
  run.derived.samples = samples;
  return run;
}

Plan next_step_stage(const std::shared_ptr<Deriver>& deriver, u32 round, u64 samples, Plan run) {
  if (deriver->is_done()) {
    std::vector<learn::Step> steps = deriver->chosen(run.tolerance);
    return with_steps(*deriver, std::move(steps), samples, std::move(run));
  }
  Problem problem = run.problem;
  problem.model = std::make_shared<ModelProblem>(deriver->problem(deriver->trial()));
  problem.replicates = 1;
  const u64 count = step_samples(*problem.model);
  const std::size_t width = problem.model->model.program.results.size();
  return plan_stage(std::move(problem), count, kFirstStepStage + round, std::move(run),
                    [=](const std::vector<double>& rows, Plan sequel) {
                      deriver->take(rows, width);
                      return next_step_stage(deriver, round + 1, samples + count, std::move(sequel));
                    });
}

Plan restore_steps(const Deriver& deriver, const Records& state, Plan run) {
  run.identity().require_same(state);
  ByteReader in = state.read(Tag::kSteps);
  const u64 samples = in.word();
  std::vector<learn::Step> steps(deriver.params());
  for (learn::Step& step : steps) {
    step = {in.real(), in.real(), static_cast<int>(in.word() % 3) - 1};
    require_of_state(step.near >= 0 && step.wide >= 0 && std::isfinite(step.near + step.wide),
                     "a step is no distance");
  }
  in.require_done();
  run.pilot_samples += samples;
  return with_steps(deriver, std::move(steps), samples, std::move(run));
}

}  // namespace

Plan with_derivatives(Plan run, const Records& state) {
  if (!run.derived.source) return run;
  const auto deriver = std::make_shared<Deriver>(run);
  if (deriver->takes_differences() && state.has(Tag::kSteps))
    return restore_steps(*deriver, state, std::move(run));
  deriver->start_searches();
  return next_step_stage(deriver, 0, 0, std::move(run));
}

void check_derivatives(const Plan& run) {
  Deriver deriver(run);
  deriver.start_searches();
  deriver.problem(deriver.trial());
}

void save_steps(const Plan& run, Records& state) {
  if (run.derived.steps.empty()) return;
  ByteWriter& out = state.write(Tag::kSteps);
  out.word(run.derived.samples);
  for (const learn::Step& step : run.derived.steps) {
    out.real(step.near);
    out.real(step.wide);
    out.word(step.side + 1);
  }
}

}  // namespace mcpi
