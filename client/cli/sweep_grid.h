// The points that the --sweep flags ask for.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

inline constexpr std::size_t kMostSweepPoints = 10'000;

using Settings = google::protobuf::RepeatedPtrField<v1::Setting>;

// Each word is NAME=FROM:TO:STEP or NAME=A,B,C. The last one's values change fastest, as in nested loops.
// `fixed` is what --set gives. Throws std::invalid_argument, whose message names the cause.
std::vector<Settings> sweep_grid(const std::vector<std::string>& words, const Settings& fixed);

// Throws client::Error if so many estimates like this one are too much to hold until the sweep ends.
void check_sweep_size(std::size_t points, const v1::EstimateResponse& estimate);

}  // namespace mcpi::cli
