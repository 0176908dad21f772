// Keeps the samples that are still in a loop at the front of their batch, so that a pass costs only those.
//
// They get there by trading lanes with samples that have left, in the rows that the loop uses. The trades are
// undone when the loop ends, so the rest of the program knows nothing of them, and loops may nest.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "cpu/model/coordinate_source.h"
#include "cpu/model/row_layout.h"

namespace mcpi::cpu {

using LaneBits = std::array<u64, kMaxBatch / 64>;

// T is the type of the rows' numbers.
template <class T>
class RunningLanes {
 public:
  RunningLanes();
  RunningLanes(const RunningLanes&) = delete;
  RunningLanes& operator=(const RunningLanes&) = delete;

  const Lanes& lanes() const { return lanes_; }

  void start_batch(int size, T* const* rows, CoordinateSource& source);

  void open(const LeavableLoop& loop);

  // Before a pass of the innermost open loop. Gives false if no lane is running. Lanes that are not may stay
  // at work, where dropping them would cost more than it saves.
  bool narrow(const LaneBits& running);

  void close();

 private:
  struct OpenLoop {
    const LeavableLoop* loop = nullptr;
    Lanes outside;
    std::size_t first_swap = 0;
    double swap_work = 0;  // To trade two lanes in all its rows, and back.
    double waste = 0;      // The work spent on needless lanes, since it last narrowed.
  };

  std::span<const LaneSwap> plan_swaps(const LaneBits& running, int count);

  template <class Swaps>
  void swap_everywhere(const Swaps& swaps);

  T* const* rows_ = nullptr;
  CoordinateSource* source_ = nullptr;
  Lanes lanes_;
  std::vector<OpenLoop> open_;
  std::vector<LaneSwap> swaps_;  // Each takes a lane out of work, so there are fewer than kMaxBatch.
  std::size_t swaps_made_ = 0;
  alignas(64) u32 samples_[kMaxBatch];
};

extern template class RunningLanes<float>;
extern template class RunningLanes<double>;

}  // namespace mcpi::cpu
