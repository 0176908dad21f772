#include "engine/job.h"

#include <algorithm>
#include <cmath>

#include "engine/forecast.h"
#include "engine/pi_ledger.h"
#include "engine/state.h"

namespace mcpi {
namespace {

// A bound from fewer samples is too unsteady to stop on.
constexpr u64 kFirstToleranceCheck = 1024;

// Memory stays bounded while one slice is late and the rest run ahead.
constexpr std::size_t kMaxEarlyTallies = 1024;

}  // namespace

Job::Job(Plan plan, std::string_view state)
    : plan_(std::move(plan)), ledger_(std::make_unique<PiLedger>(plan_.layout)) {
  if (state.empty()) return;
  restore_state(state, plan_, *ledger_);
  taken_ = resumed_at_ = ledger_->position();
  check_stop_rules();
}

bool Job::has_work() const {
  return stopped_ == StopReason::kNone && taken_ < plan_.samples.value && early_.size() < kMaxEarlyTallies;
}

Job::Work Job::take(u64 size) {
  u64 stop = plan_.samples.value;
  if (watches_milestones()) {
    const u64 from = plan_.history ? taken_ : std::max(taken_, kFirstToleranceCheck - 1);
    stop = std::min(stop, plan_.layout.milestone_after(from));
  }
  const Work work{taken_, plan_.layout.slice(taken_, size, stop)};
  taken_ += work.slice.samples();
  return work;
}

void Job::deliver(const Work& work, Tally tally) {
  early_.emplace(work.position, std::pair{work.slice, std::move(tally)});
  while (stopped_ == StopReason::kNone) {
    const auto next = early_.extract(ledger_->position());
    if (!next) return;
    ledger_->add(next.mapped().first, next.mapped().second);
    check_stop_rules();
  }
}

void Job::check_stop_rules() {
  const u64 samples = plan_.layout.round_down(ledger_->position());
  const bool is_new = milestones_.empty() || milestones_.back().samples < samples;
  if (watches_milestones() && is_new && plan_.layout.is_milestone(samples)) {
    const Summary& summary = milestones_.emplace_back(summarize());
    if (plan_.tolerance && samples >= kFirstToleranceCheck && summary.half_width() <= *plan_.tolerance) {
      stopped_ = StopReason::kTolerance;
      return;
    }
  }
  if (samples == plan_.samples.value) stopped_ = plan_.samples.reason;
}

StopReason Job::stop_reason(Seconds elapsed) const {
  if (stopped_ != StopReason::kNone) return stopped_;
  return plan_.time && elapsed >= plan_.time->value && has_estimate() ? plan_.time->reason
                                                                      : StopReason::kNone;
}

Estimate Job::estimate(const Device& device, Seconds elapsed, StopReason reason) const {
  Estimate estimate{.summary = summarize(),
                    .state = save_state(plan_, device, *ledger_),
                    .sampler = plan_.problem.sampling.sampler,
                    .seed = plan_.problem.sampling.seed,
                    .confidence = plan_.confidence,
                    .anytime = plan_.anytime,
                    .device = device.name,
                    .device_kind = device.kind,
                    .elapsed = elapsed,
                    .rate = static_cast<double>(ledger_->position() - resumed_at_) / elapsed.count(),
                    .stop_reason = reason};
  Summary& summary = estimate.summary;
  summary.warnings.insert(summary.warnings.end(), plan_.warnings.begin(), plan_.warnings.end());
  if (plan_.history) estimate.history = milestones_;
  if (!has_estimate()) return estimate;

  add_outlook(estimate);
  if (plan_.tolerance) {
    estimate.tolerance_met = summary.half_width() <= *plan_.tolerance;
    // A run tends to stop where its few replicates happen to agree, so their own bound would be too narrow.
    if (reason == StopReason::kTolerance && plan_.layout.quasi_random()) {
      for (Result& result : summary.results) {
        result.lower = result.value - *plan_.tolerance;
        result.upper = result.value + *plan_.tolerance;
      }
    }
  }
  return estimate;
}

void Job::add_outlook(Estimate& estimate) const {
  const auto needed = [&](double tolerance) {
    return samples_for_tolerance(tolerance, estimate.summary, milestones_, plan_.layout);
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
    if (plan_.forecast_tolerance)
      estimate.forecast = Seconds(needed(*plan_.forecast_tolerance) / estimate.rate);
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
