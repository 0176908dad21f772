#include "cpu/model/running_lanes.h"

#include <bit>
#include <numeric>
#include <ranges>

namespace mcpi::cpu {

template <class T>
RunningLanes<T>::RunningLanes() : swaps_(kMaxBatch) {
  std::iota(samples_, samples_ + kMaxBatch, 0);
}

template <class T>
void RunningLanes<T>::start_batch(int size, T* const* rows, CoordinateSource& source) {
  rows_ = rows;
  source_ = &source;
  lanes_ = {size, samples_};
}

template <class T>
void RunningLanes<T>::open(const LeavableLoop& loop) {
  constexpr double kSwapWork = 6;  // In one row and in simple instructions, which are in SIMD.
  double rows = 1;                 // With samples_.
  for (const RowRange& range : loop.rows) rows += range.count;
  open_.push_back({&loop, lanes_, swaps_made_, kSwapWork * rows});
}

// It narrows once waiting has cost as much as that would. So a loop over a large table loses at most a factor
// of two, however soon it ends.
template <class T>
bool RunningLanes<T>::narrow(const LaneBits& running) {
  u64 found = 0;
  for (const u64 word : std::span(running).first(divide_up(lanes_.count, 64))) found += std::popcount(word);
  if (found == 0) return false;

  const auto count = static_cast<int>(divide_up(found, kMinBatch)) * kMinBatch;
  const int needless = lanes_.count - count;
  OpenLoop& inner = open_.back();
  inner.waste += needless * inner.loop->pass_work;
  if (needless == 0 || inner.waste < needless * inner.swap_work) return true;

  const std::span<const LaneSwap> swaps = plan_swaps(running, count);
  swap_everywhere(swaps);
  source_->follow(swaps);
  lanes_ = {count, samples_, swaps_made_ == 0};
  inner.waste = 0;
  return true;
}

template <class T>
void RunningLanes<T>::close() {
  const OpenLoop& inner = open_.back();
  if (lanes_.count != inner.outside.count) {
    swap_everywhere(std::span(swaps_).first(swaps_made_).subspan(inner.first_swap) | std::views::reverse);
    source_->forget();
    swaps_made_ = inner.first_swap;
    lanes_ = inner.outside;
  }
  open_.pop_back();
}

// Pairs each running lane from `count` on with one before that which is not running.
template <class T>
std::span<const LaneSwap> RunningLanes<T>::plan_swaps(const LaneBits& running, int count) {
  LaneSwap* const first = swaps_.data() + swaps_made_;
  LaneSwap* end = first;
  for (int start = count / 64 * 64; start < lanes_.count; start += 64) {
    const u64 wanted = start < count ? ~u64{0} << (count - start) : ~u64{0};
    for (u64 bits = running[start / 64] & wanted; bits != 0; bits &= bits - 1) {
      (end++)->back = start + std::countr_zero(bits);
    }
  }
  LaneSwap* next = first;
  for (int start = 0; next != end; start += 64) {
    for (u64 bits = ~running[start / 64]; bits != 0 && next != end; bits &= bits - 1) {
      (next++)->front = start + std::countr_zero(bits);
    }
  }
  swaps_made_ += end - first;
  return {first, end};
}

template <class T>
template <class Swaps>
void RunningLanes<T>::swap_everywhere(const Swaps& swaps) {
  swap_lanes(samples_, swaps);
  for (const auto [first, count] : open_.back().loop->rows) {
    for (T* const row : std::span(rows_ + first, count)) swap_lanes(row, swaps);
  }
}

template class RunningLanes<float>;
template class RunningLanes<double>;

}  // namespace mcpi::cpu
