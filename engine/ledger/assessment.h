// One result's value and bound, and the reasons to doubt them.
#pragma once

#include <vector>

#include "engine/estimate.h"
#include "engine/ledger/model_facts.h"

namespace mcpi {

// What all the bounds of an estimate share.
struct BoundMethod {
  Precision precision = Precision::kDouble;
  double confidence = 0;
  bool anytime = false;
  u64 samples = 0;
  u64 replicates = 0;     // Zero for a pseudo-random run.
  double multiplier = 0;  // How many standard errors a bound reaches.

  // Sets the standard error and the bound. `plain_error` is what plain sampling's standard error would be.
  void set_bound(Result& result, double standard_error, double plain_error) const;
};

struct Assessment {
  Result result;
  std::vector<Warning> warnings;
  double unseen =
      0;  // The reach of a bound that comes from no spread or from rounding, not from a standard error.
  double rounding = 0;  // How far rounding may have moved the value, however wide the bound is.
};

// Rarer events lie where 32-bit coordinates cut a tail short, or have few cells.
inline constexpr double kRarestEvent = 1e-7;

// These name no result yet.
Warning rare_event_warning();
Warning rounding_warning(Precision precision);

// Counting keeps an indicator's mean exact.
double mean_of(const model::Result& result, const Moments& moments);

// What a run has gathered of one result.
struct Findings {
  const Moments& samples;
  const Moments&
      independent;  // The samples again for a pseudo-random run, and otherwise the replicates' means.
  const Extremes& extremes;
};

Assessment assess(const model::Result& result, const ModelFacts::OfResult& facts, const Findings& findings,
                  const BoundMethod& method);

}  // namespace mcpi
