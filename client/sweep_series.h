// A sweep's points, regrouped by result. Points may differ in their results, if a const is swept.
#pragma once

#include <vector>

#include "client/result_tables.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::client {

// It points into the sweep.
struct SweepSeries {
  struct Entry {
    int point;
    int result;  // Its place in that point's estimate.
  };

  explicit SweepSeries(const std::vector<v1::SweepPoint>& points);

  ResultNames names;                        // In the order in which they first appear.
  std::vector<std::vector<Entry>> entries;  // For each name.
};

}  // namespace mcpi::client
