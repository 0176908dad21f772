// A request that has been checked, with every default filled in.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/learn/step.h"
#include "engine/adapt/adapter.h"
#include "engine/backend.h"
#include "engine/estimate.h"
#include "engine/job/model_problem.h"
#include "engine/job/tolerance.h"
#include "engine/layout.h"
#include "engine/ledger/model_facts.h"
#include "engine/request.h"

namespace mcpi {

template <class T>
struct Limit {
  T value;
  StopReason reason;  // Whether it is the user's own or the operator's cap.
};

// What a run with derivatives is compiled from, once its pilots are done.
struct Derived {
  std::shared_ptr<const model::Source> source;  // Null if it has none.
  model::Aim aim = model::Aim::kEstimates;
  std::vector<learn::Step> steps;  // By param, if it takes any differences.
  u64 samples = 0;                 // Those that chose them.
};

struct Plan {
  Problem problem;
  std::shared_ptr<const ModelFacts> facts;  // Null for pi.
  Layout layout;

  Limit<u64> samples;  // A count that has an estimate.
  std::optional<Limit<Seconds>> time;
  std::optional<Tolerance> tolerance;
  u64 least_to_stop = kFirstToleranceCheck;  // A tolerance ends no run before this count.

  double confidence;
  bool anytime;
  bool history;
  std::optional<Tolerance> forecast_tolerance;

  std::vector<Warning> warnings;

  // Its state may take many megabytes, and its tallies and estimates many milliseconds.
  bool bulky = false;

  // If this is the plan of a pilot's stage: the run's so far, and what makes the next plan from that and the
  // stage's rows. That may take too long for the strand.
  std::shared_ptr<const Plan> sequel;
  std::function<Plan(std::vector<double> rows, Plan sequel)> learn;

  // Of a run.
  u64 pilot_samples = 0;     // So far.
  u64 adapting_samples = 0;  // Those of them that chose its method.
  std::shared_ptr<const adapt::Outcome> adaptation;
  Derived derived;
  std::optional<Identity> unadapted;  // By which its state knows it, whatever its pilots choose.

  const Plan& run() const { return sequel ? *sequel : *this; }
  Identity identity() const {
    return run().unadapted.value_or(Identity(run().problem, facts ? facts->checksums : ModelChecksums{}));
  }
};

// Refuses a bad request. The seed is the request's own, else its state's, else a fresh one. A model
// takes up to half a second to check. If it needs a pilot that its state has not had, the plan is the
// pilot's.
Plan make_plan(const Request& request, const Caps& caps);

// Gives a model's plan another problem, with the same results and checksums.
void set_model(Plan& plan, ModelProblem problem);

// Refuses a count of zero, or one past the limit or the cap.
void check_count(u64 samples, const Caps& caps);

u64 fresh_seed();

}  // namespace mcpi
