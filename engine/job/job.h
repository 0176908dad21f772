// One job's progress: it hands out slices, merges their tallies in order and applies the stop rules.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/estimate.h"
#include "engine/job/milestones.h"
#include "engine/job/narrowest_bounds.h"
#include "engine/job/plan.h"
#include "engine/ledger/ledger.h"
#include "engine/state/identity.h"

namespace mcpi {

// It has no clock, threads or devices of its own. One thread may use `plan`, `may_take` and `take` while
// another uses `deliver` and `estimate`. Otherwise it is not thread-safe.
class Job {
 public:
  struct Work {
    u64 position;
    Slice slice;
  };

  // Continues from `state`, unless that is empty.
  Job(Plan plan, std::string_view state);

  const Problem& problem() const { return plan_.problem; }
  const Plan& plan() const { return plan_; }

  void warn(Warning warning) { plan_.warnings.push_back(std::move(warning)); }

  // The time before this, when a model was checked and compiled, does not count towards the rate.
  void set_ready(Seconds elapsed) { ready_at_ = elapsed; }

  // The more slices its devices take at once, the further they may run ahead of a late one.
  bool has_work(int slots = 0) const;
  Work take(u64 size);

  // For a bulky job: `has_work`, but blind to whether a tally has ended the job.
  bool may_take(int slots) const;

  // Tallies may come in any order. Those past the stop are dropped.
  void deliver(const Work& work, Tally tally);

  // Once this is set the job has failed, and has no more work and no estimate.
  std::optional<NotFinite> not_finite() const { return ledger_->not_finite(); }

  bool has_estimate() const { return !problem().rows && plan_.layout.round_down(ledger_->position()) > 0; }

  // A pilot has no estimate and meets no stop rule. Once it has all its samples, it gives the run that
  // follows, which may take too long for the strand.
  bool is_pilot() const { return plan_.sequel != nullptr; }
  bool awaits_learning() const { return is_pilot() && stopped_ != StopReason::kNone; }
  std::shared_ptr<Job> learn();

  // The next rows, if any wait. A job samples only a little ahead of its reader, and ends once all are taken.
  std::optional<Rows> take_rows(const Device& device);

  // The stop rule that has been met, if any. Time does not end a job that has no estimate yet.
  StopReason stop_reason(Seconds elapsed) const;

  Estimate estimate(const Device& device, Seconds elapsed, StopReason reason) const;

 private:
  bool watches_milestones() const { return plan_.tolerance || plan_.history || forecasts_from_milestones(); }
  bool forecasts_from_milestones() const { return plan_.forecast_tolerance && plan_.layout.quasi_random(); }
  bool keeps_narrowest() const { return plan_.tolerance && plan_.layout.quasi_random() && problem().model; }
  Summary summarize() const;
  u64 rows_in(u64 values) const { return values / problem().model->model.program.results.size(); }
  void restore(const Records& state);
  void check_stop_rules();
  void put_off_checks(const Tolerance& tolerance, const Summary& summary);
  void add_state(Estimate& estimate, const Device& device) const;
  void add_verdict(Estimate& estimate, const Tolerance& tolerance) const;
  void add_outlook(Estimate& estimate) const;

  Plan plan_;
  std::unique_ptr<Ledger> ledger_;
  u64 resumed_at_ = 0;
  Origin resumed_from_;
  Seconds ready_at_{};
  u64 taken_ = 0;
  std::atomic<u64> next_check_ = 1;               // No slice need end at a milestone before it.
  std::atomic<u64> slices_out_ = 0;               // Taken, and not yet merged.
  std::map<u64, std::pair<Slice, Tally>> early_;  // By position: tallies that wait for those before them.
  std::size_t early_weight_ = 0;
  Milestones milestones_;
  NarrowestBounds narrowest_;
  StopReason stopped_ = StopReason::kNone;
};

}  // namespace mcpi
