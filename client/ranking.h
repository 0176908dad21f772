// A reply's Sobol' indices, with each result's inputs in the order of how much they matter.
#pragma once

#include <string_view>
#include <vector>

#include "client/result_tables.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::client {

// It points into the reply.
struct Ranking {
  struct Input {
    std::string_view name;
    int first;  // The places of its indices among the results.
    int total;
  };

  std::string_view of;
  std::vector<Input> inputs;  // The greatest total index comes first.
};

std::vector<Ranking> rankings_of(const v1::EstimateResponse& run);

// As `result_names`, with the names of the indices left empty too.
ResultNames names_beside_rankings(const v1::EstimateResponse& run);

}  // namespace mcpi::client
