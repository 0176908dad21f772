// A sweep's points, named and regrouped by result. They may differ in their results, if a const is swept.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "client/result_tables.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::client {

// It points into the sweep.
struct SweepSeries {
  struct Entry {
    int point;
    int result;  // Its place among that point's results, its histograms or its rankings.
  };

  // The results beside the histograms' bins, the histograms, and the results whose inputs are ranked.
  static SweepSeries of_results(const std::vector<v1::SweepPoint>& points);
  static SweepSeries of_histograms(const std::vector<v1::SweepPoint>& points);
  static SweepSeries of_rankings(const std::vector<v1::SweepPoint>& points);

  ResultNames names;                        // In the order in which they first appear.
  std::vector<std::vector<Entry>> entries;  // For each name.
};

// Such as "strike=80 rate=0.05".
std::string format_point(const google::protobuf::RepeatedPtrField<v1::Setting>& point,
                         std::string_view left_out = "");

}  // namespace mcpi::client
