// The points of sfc32, which can only step through a run from its start. See points.cuh.
#pragma once

#include "core/samplers/sfc32.h"
#include "gpu/model/device/points.cuh"

namespace mcpi::gpu {

inline constexpr u32 kRunSamples = sfc32_run_samples(kDimension > 0 ? kDimension : 1);

// Each thread goes through kRuns whole runs side by side, and then takes the next that are free. So no word
// is made twice, and all lanes share a counter and take new keys together. Samples of the first and last run
// that lie outside the leaf are evaluated for nothing.
//
// With one run, a step takes kWidth consecutive samples of it, and holds all their words. With kWidth runs it
// takes a sample of each.
template <int kRuns>
class Sfc32Runs {
 public:
  __device__ Sfc32Runs(const ModelLaunch& launch, u64 first)
      : seed_(launch.seed),
        run_(first / kRunSamples + threadIdx.x % kLeafLanes * kRuns - kRoundRuns),
        round_offset_(-low_word(first % kRunSamples) - kRoundRuns * kRunSamples) {}

  __device__ static u32 steps(const ModelLaunch& launch, u32 /*count*/) {
    const u32 runs = most_runs(launch.leaf_samples, kRunSamples);
    return (runs + kRoundRuns - 1) / kRoundRuns * kRunSteps;
  }

  __device__ u32 offset(const ModelLaunch&, u32 /*step*/, u32 lane, u32 sample) const {
    const u32 in_run = used_ + sample % kAbreast;
    const u32 run = lane % kLeafLanes * kRuns + sample / kAbreast;
    const bool is_past_run = kRunSamples % kAbreast != 0 && in_run >= kRunSamples;
    return is_past_run ? ~0U : round_offset_ + run * kRunSamples + in_run;
  }

  __device__ __forceinline__ void start(u32 /*step*/) {
    used_ += kAbreast;
    if (used_ >= kRunSamples) start_round();
    dimension_ = 0;
    if constexpr (kAbreast > 1) {
#pragma unroll
      for (u32& word : held_) draw(&word);
    }
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    if constexpr (kAbreast > 1) {
      for (int i = 0; i < kWidth; ++i) words[i] = held_[i * kDimension + dimension_];
      ++dimension_;
    } else {
      if constexpr (kMayLeave) {
#pragma unroll 1
        for (; skipped_ != 0; --skipped_) draw(words);
      }
      draw(words);
    }
  }

  // It waits to see whether the run has any more words to give.
  __device__ void skip(u32 count) { skipped_ += count; }

 private:
  static constexpr u32 kAbreast = kWidth / kRuns;
  static constexpr u32 kRunSteps = (kRunSamples + kAbreast - 1) / kAbreast;
  static constexpr u32 kRoundRuns = kLeafLanes * kRuns;

  __device__ __forceinline__ void start_round() {
    run_ += kRoundRuns;
    round_offset_ += kRoundRuns * kRunSamples;
    used_ = counter_ = skipped_ = 0;
    for (int i = 0; i < kRuns; ++i) generators_[i] = sfc32_for_run(seed_, run_ + i);
  }

  // A word of each run.
  __device__ __forceinline__ void draw(u32* words) {
    for (int i = 0; i < kRuns; ++i) {
      generators_[i].counter = counter_;
      words[i] = sfc32_next(generators_ + i);
    }
    ++counter_;
  }

  u64 seed_;
  u64 run_;                 // This thread's first in the round.
  u32 round_offset_;        // It wraps round for a run that starts before the leaf.
  u32 used_ = kRunSamples;  // Of each run's samples, before this step.
  u32 counter_, dimension_;
  u32 skipped_;  // Words that the generators have yet to step past.
  Sfc32 generators_[kRuns];
  u32 held_[kAbreast > 1 ? kWidth* kDimension : 1];
};

// For a leaf whose runs would leave too many lanes idle. Each lane steps past the words before its own.
class Sfc32Stretches : public InStretches {
 public:
  __device__ Sfc32Stretches(const ModelLaunch& launch, u64 first) : seed_(launch.seed) {
    const u64 point = first + offset(launch, 0, threadIdx.x, 0);
    run_ = point / kRunSamples;
    used_ = low_word(point % kRunSamples);
    generator_ = sfc32_for_run(seed_, run_);
    for (u32 word = 0; word < used_ * kDimension; ++word) sfc32_next(&generator_);
  }

  __device__ void start(u32 /*step*/) {
    if (used_ == kRunSamples) {
      generator_ = sfc32_for_run(seed_, ++run_);
      used_ = 0;
      skipped_ = 0;
    }
    ++used_;
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    if constexpr (kMayLeave) {
#pragma unroll 1
      for (; skipped_ != 0; --skipped_) sfc32_next(&generator_);
    }
    words[0] = sfc32_next(&generator_);
  }

  // It can only step, so it waits to see whether the run has any more words to give.
  __device__ void skip(u32 count) { skipped_ += count; }

 private:
  u64 seed_, run_;
  u32 used_;         // Of the run's samples.
  u32 skipped_ = 0;  // Words that the generator has yet to step past.
  Sfc32 generator_;
};

}  // namespace mcpi::gpu
