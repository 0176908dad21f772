#include "engine/job/job.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "engine/job/adapting.h"
#include "engine/job/deriving.h"
#include "engine/job/forecast.h"
#include "engine/job/pilot.h"
#include "engine/job/sizes.h"
#include "engine/job/warning_groups.h"
#include "engine/ledger/model_ledger.h"
#include "engine/ledger/pi_ledger.h"
#include "engine/ledger/pilot_ledger.h"
#include "engine/ledger/row_ledger.h"

namespace mcpi {
namespace {

// Memory stays bounded while one slice is late and the rest run ahead.
constexpr std::size_t kMaxEarlyWeight = 1024;
constexpr std::size_t kEarlyWeightPerSlot = 8;
constexpr std::size_t kBytesPerWeight = 14'000;

// How many values a job of rows may hold for its reader, make in one slice, and hand over at once.
constexpr u64 kValuesAhead = 1 << 20;
constexpr u64 kSliceValues = kValuesAhead / 4;
constexpr u64 kMessageValues = 1 << 16;

std::size_t weight_of(const Tally& tally) { return 1 + tally.bytes() / kBytesPerWeight; }

std::unique_ptr<Ledger> make_ledger(const Plan& plan) {
  if (!plan.problem.model) return std::make_unique<PiLedger>(plan.layout);
  if (plan.sequel) return std::make_unique<PilotLedger>(plan.problem.model->model.program.results.size());
  if (plan.problem.rows) return std::make_unique<RowLedger>(plan.problem.model->model.program);
  if (plan.facts->all_exact) return std::make_unique<ExactLedger>(*plan.problem.model, *plan.facts);
  return std::make_unique<ModelLedger>(*plan.problem.model, *plan.facts, plan.layout);
}

}  // namespace

Job::Job(Plan plan, std::string_view state) : plan_(std::move(plan)), ledger_(make_ledger(plan_)) {
  if (!state.empty()) restore(Records::parse(state));
  taken_ = resumed_at_ = ledger_->position();
  if (!plan_.history) next_check_ = plan_.layout.quasi_random() ? kFirstToleranceCheck : plan_.least_to_stop;
  check_stop_rules();
}

void Job::restore(const Records& state) {
  plan_.identity().require_same(state);
  resumed_from_ = Origin::of(state);
  ledger_->restore(state);
  if (keeps_narrowest()) narrowest_.restore(state);
  const u64 samples = plan_.layout.round_down(ledger_->position());
  if (samples > plan_.samples.value) {
    fail(Error::Kind::kBadState, "the saved state already holds {} samples, more than the {} of this run",
         samples, plan_.samples.value);
  }
}

bool Job::has_work(int slots) const {
  if (problem().rows && taken_ - ledger_->position() + ledger_->unread() >= rows_in(kValuesAhead))
    return false;
  if (stopped_ != StopReason::kNone || not_finite()) return false;
  if (plan_.bulky) return may_take(slots);
  return taken_ < plan_.samples.value && early_weight_ < kMaxEarlyWeight + kEarlyWeightPerSlot * slots;
}

bool Job::may_take(int slots) const {
  return taken_ < plan_.samples.value && slices_out_ < most_slices_out(*problem().model, slots);
}

Job::Work Job::take(u64 size) {
  if (problem().rows) size = std::min(size, rows_in(kSliceValues));
  u64 stop = plan_.samples.value;
  if (watches_milestones())
    stop = std::min(stop, plan_.layout.milestone_after(std::max(taken_, next_check_ - 1)));
  const Work work{taken_, plan_.layout.slice(taken_, size, stop)};
  taken_ = plan_.layout.after(taken_, work.slice);
  ++slices_out_;
  return work;
}

void Job::deliver(const Work& work, Tally tally) {
  early_weight_ += weight_of(tally);
  early_.emplace(work.position, std::pair{work.slice, std::move(tally)});
  while (stopped_ == StopReason::kNone) {
    const auto next = early_.extract(ledger_->position());
    if (!next) return;
    const auto& [slice, next_tally] = next.mapped();
    early_weight_ -= weight_of(next_tally);
    ledger_->add(slice, next_tally);
    --slices_out_;
    if (not_finite()) return;
    check_stop_rules();
  }
}

Summary Job::summarize() const {
  Summary summary = ledger_->summarize(plan_.confidence, plan_.anytime);
  narrowest_.narrow(summary);
  if (plan_.adaptation) allow_for_adaptation(*plan_.adaptation, summary);
  return summary;
}

void Job::check_stop_rules() {
  const u64 samples = plan_.layout.round_down(ledger_->position());
  if (watches_milestones() && samples > milestones_.last() && plan_.layout.is_milestone(samples)) {
    Summary summary = ledger_->summarize(plan_.confidence, plan_.anytime);
    milestones_.add(summary);
    if (keeps_narrowest() && samples >= kFirstToleranceCheck) narrowest_.note(summary);
    narrowest_.narrow(summary);
    if (plan_.adaptation) allow_for_adaptation(*plan_.adaptation, summary);
    if (plan_.tolerance && samples >= plan_.least_to_stop && plan_.tolerance->is_met(summary)) {
      stopped_ = StopReason::kTolerance;
      return;
    }
    if (plan_.tolerance && !plan_.history && !plan_.layout.quasi_random())
      put_off_checks(*plan_.tolerance, summary);
  }
  if (samples == plan_.samples.value) stopped_ = plan_.samples.reason;
}

// Each check ends a slice, and a GPU takes as long over a short slice as over one of millions of samples. The
// checks that are passed over would fail, so the run ends at the same count whether it makes them or not.
void Job::put_off_checks(const Tolerance& tolerance, const Summary& summary) {
  const std::size_t reports = problem().model ? problem().model->model.program.reports.size() : 0;
  const auto means = std::span(summary.results).first(summary.results.size() - reports);
  const double fewest = fewest_for_tolerance(tolerance, means, summary.samples, plan_.confidence);
  next_check_ =
      std::max<u64>(next_check_, static_cast<u64>(std::min(fewest, static_cast<double>(kMaxSamples))));
}

std::shared_ptr<Job> Job::learn() {
  Plan run = *plan_.sequel;
  run.warnings = plan_.warnings;
  run.pilot_samples += ledger_->position();
  return std::make_shared<Job>(plan_.learn(ledger_->read(plan_.samples.value), std::move(run)), "");
}

std::optional<Rows> Job::take_rows(const Device& device) {
  if (ledger_->unread() == 0) return std::nullopt;
  Rows rows{.values = ledger_->read(rows_in(kMessageValues)),
            .samples = plan_.samples.value,
            .seed = problem().sampling.seed,
            .device = device.name,
            .warnings = plan_.warnings};
  for (const model::Result& result : problem().model->model.program.results)
    rows.names.push_back(result.name);
  return rows;
}

StopReason Job::stop_reason(Seconds elapsed) const {
  if (is_pilot()) return StopReason::kNone;
  if (stopped_ != StopReason::kNone && ledger_->unread() == 0) return stopped_;
  const bool late = plan_.time && elapsed >= plan_.time->value;
  return late && (has_estimate() || problem().rows) ? plan_.time->reason : StopReason::kNone;
}

Estimate Job::estimate(const Device& device, Seconds elapsed, StopReason reason) const {
  Estimate estimate{
      .summary = summarize(),
      .sampler = plan_.problem.sampling.sampler,
      .seed = plan_.run().problem.sampling.seed,
      .dimensions = plan_.problem.dimensions(),
      .confidence = plan_.confidence,
      .anytime = plan_.anytime,
      .device = device.name,
      .device_kind = device.kind,
      .elapsed = elapsed,
      .rate = static_cast<double>(ledger_->position() - resumed_at_) / (elapsed - ready_at_).count(),
      .stop_reason = reason};
  Summary& summary = estimate.summary;
  summary.warnings.insert(summary.warnings.end(), plan_.warnings.begin(), plan_.warnings.end());
  add_state(estimate, device);
  if (is_pilot()) {
    estimate.pilot = {plan_.run().pilot_samples + ledger_->position(), true, elapsed};
  } else if (plan_.pilot_samples > 0 || plan_.adaptation) {
    estimate.pilot = {plan_.pilot_samples, false, ready_at_};
  }
  if (plan_.adaptation) estimate.adaptation = describe(*plan_.adaptation);
  if (plan_.history) estimate.history = milestones_.kept();
  if (has_estimate() && !summary.undefined) {
    add_outlook(estimate);
    if (plan_.tolerance) add_verdict(estimate, *plan_.tolerance);
  }
  group_warnings(summary);
  return estimate;
}

void Job::add_state(Estimate& estimate, const Device& device) const {
  const bool has_sums = plan_.facts && !plan_.facts->all_exact && resumed_at_ > 0;
  const bool moved = has_sums && resumed_from_ != Origin::of(device);
  Records state;
  plan_.identity().save(state);
  (moved ? Origin{} : Origin::of(device)).save(state);
  save_adaptation(plan_.run(), state);
  if (problem().model && !is_pilot()) save_learned(plan_, state);
  save_steps(plan_.run(), state);
  ledger_->save(state);
  narrowest_.save(state);
  estimate.state = state.serialize();
  if (moved) {
    estimate.summary.warnings.push_back(
        {Warning::Code::kStateMoved, "",
         "this run began on another release or kind of device, so its last "
         "bits may differ from an unbroken run's; if they must not, start afresh"});
  }
}

void Job::add_verdict(Estimate& estimate, const Tolerance& tolerance) const {
  estimate.tolerance_met = tolerance.is_met(estimate.summary);
  std::unordered_map<std::string_view, double> widened;
  for (Result& result : estimate.summary.results) {
    if (result.is_bin) continue;
    result.tolerance_met = tolerance.is_met(result);
    // A run tends to stop where its few replicates happen to agree, or where a long tail happens to look
    // light. Its own bound would then be too narrow.
    const bool was_lucky = plan_.layout.quasi_random() || result.long_tail;
    if (estimate.stop_reason != StopReason::kTolerance || !was_lucky || result.half_width() == 0) continue;
    const double reach = tolerance.half_width_for(result);
    result.lower = result.value - reach;
    result.upper = result.value + reach;
    widened.emplace(result.name, reach);
  }
  std::erase_if(estimate.summary.warnings, [&](const Warning& warning) {
    const auto found = widened.find(warning.result);
    return found != widened.end() && found->second > warning.moot_above;
  });
}

void Job::add_outlook(Estimate& estimate) const {
  const auto needed = [&](const Tolerance& tolerance) {
    const double samples =
        samples_for_tolerance(tolerance, estimate.summary, milestones_.kept(), plan_.layout);
    return problem().model ? std::max(samples, static_cast<double>(plan_.least_to_stop)) : samples;
  };
  const auto position = static_cast<double>(ledger_->position());
  auto goal = static_cast<double>(plan_.samples.value);
  if (plan_.tolerance) {
    const auto expected = static_cast<u64>(std::min(goal, needed(*plan_.tolerance)));
    goal = std::min(
        goal, static_cast<double>(plan_.layout.milestone_after(std::max(expected, ledger_->position()))));
  }
  estimate.progress = position / goal;
  if (estimate.rate > 0) {
    estimate.remaining = Seconds((goal - position) / estimate.rate);
    const double forecast = plan_.forecast_tolerance ? needed(*plan_.forecast_tolerance) : NAN;
    if (std::isfinite(forecast)) estimate.forecast = Seconds(forecast / estimate.rate);
  }
  if (plan_.time) {
    estimate.progress = std::max(estimate.progress, estimate.elapsed / plan_.time->value);
    estimate.remaining = std::min(estimate.remaining, plan_.time->value - estimate.elapsed);
  }
  if (stop_reason(estimate.elapsed) != StopReason::kNone) {
    estimate.progress = 1;
    estimate.remaining = {};
  }
}

}  // namespace mcpi
