// How often a request's interval covers the truth.
#pragma once

#include <algorithm>

#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi::test {

// The share of seeds from 1 with which every interval of the last result covers, those of the history
// included.
inline double covered_share(Request request, double truth, u64 seeds) {
  const auto holds = [truth](const Summary& summary) { return covers(summary.results.back(), truth); };
  int covered = 0;
  for (u64 seed = 1; seed <= seeds; ++seed) {
    request.seed = seed;
    const Estimate estimate = run_inline(request);
    covered += holds(estimate.summary) && std::ranges::all_of(estimate.history, holds);
  }
  const double share = covered / static_cast<double>(seeds);
  fmt::print("coverage {} with {}\n", share, info(request.sampler).name);
  return share;
}

}  // namespace mcpi::test
