// A sweep's progress in a checkpoint. A pass goes through the points in order. One that was interrupted
// keeps the points that it finished, and every other saved point continues from its state, as a single run
// does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/checkpoint.h"
#include "client/cli/sweep_grid.h"

namespace mcpi::cli {

class SweepCheckpoint {
 public:
  // `request` lacks the swept settings. Throws std::invalid_argument if the file's points are not the first
  // of the grid.
  SweepCheckpoint(const std::string& path, const std::vector<Settings>& grid, v1::EstimateRequest request);

  // The newest estimate of a point, or null if it has not begun.
  const v1::EstimateResponse* estimate(int point) const;

  // How many points need no more work.
  int finished() const { return finished_; }

  // Points begin in order.
  void offer(int index, const v1::SweepPoint& point);

  void save() { file_.save(); }

 private:
  Checkpoint file_;
  int points_;
  v1::EstimateRequest request_;
  std::optional<std::uint64_t> checksum_;  // Once the seed is known.
  int finished_ = 0;
};

}  // namespace mcpi::cli
