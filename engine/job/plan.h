// A request that has been checked, with every default filled in.
#pragma once

#include <optional>
#include <vector>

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

  // If this is a pilot's plan: the run's, which lacks what the pilot will learn.
  std::shared_ptr<const Plan> sequel;

  bool hands_over_rows() const { return problem.rows && !sequel; }
  const Plan& run() const { return sequel ? *sequel : *this; }
  Identity identity() const { return {run().problem, facts ? facts->checksums : ModelChecksums{}}; }
};

// Refuses a bad request. The seed is the request's own, else its state's, else a fresh one. A model
// takes up to half a second to check. If it needs a pilot that its state has not had, the plan is the
// pilot's.
Plan make_plan(const Request& request, const Caps& caps);

// Refuses a count of zero, or one past the limit or the cap.
void check_count(u64 samples, const Caps& caps);

u64 fresh_seed();

}  // namespace mcpi
