// Each sampler's points in a leaf, word for word those of core/point_stream.h. A warp goes through its leaf
// in steps, in each of which a thread evaluates kWidth samples:
//
//   Points(launch, first)                 for the leaf that starts at the point `first`
//   steps(launch, count)                  how many steps cover the leaf's first `count` points
//   offset(launch, step, lane, sample)    which of the leaf's points that is
//   start(step)                           for each step in turn
//   next(words)                           the next coordinate of each sample
//   skip(count)                           moves past that many coordinates
//
// The whole warp makes each call together. An offset may be past the leaf's end. Only Sfc32Runs can give a
// leaf fewer lanes than the warp has.
#pragma once

#include "core/samplers/curand.h"
#include "core/samplers/philox.h"
#include "gpu/model/device/operations.cuh"

namespace mcpi::gpu {

// For samplers that can go straight to any point: a step takes consecutive ones.
struct InSteps {
  static constexpr u32 kStepPoints = kWidth * kWarp;

  __device__ static u32 steps(const ModelLaunch&, u32 count) {
    return (count + kStepPoints - 1) / kStepPoints;
  }
  __device__ static u32 offset(const ModelLaunch&, u32 step, u32 lane, u32 sample) {
    return step * kStepPoints + lane * kWidth + sample;
  }
};

// For generators that are costly to move: each thread has a stretch of consecutive points.
struct InStretches {
  __device__ static u32 stretch(const ModelLaunch& launch) {
    return (launch.leaf_samples + kWarp - 1) / kWarp;
  }
  __device__ static u32 steps(const ModelLaunch& launch, u32 count) { return min(stretch(launch), count); }
  __device__ static u32 offset(const ModelLaunch& launch, u32 step, u32 lane, u32 /*sample*/) {
    return lane * stretch(launch) + step;
  }
};

// A block holds two coordinates of two samples.
class PhiloxPoints : public InSteps {
 public:
  __device__ PhiloxPoints(const ModelLaunch& launch, u64 first) : keys_(launch.round_keys), first_(first) {}

  __device__ void start(u32 step) {
    const u64 point = first_ + step * kStepPoints;
    row_ = point / kPhiloxRowSamples;
    lane_ = low_word(point / 2) % kPhiloxLanes + (kWidth == 1 ? threadIdx.x / 2 : threadIdx.x * kBlocks);
    column_ = 0;
    has_spare_ = false;
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    if (!has_spare_) {
      for (int i = 0; i < kBlocks; ++i) blocks_[i] = make_block(keys_, column_, lane_ + i, row_);
      if (kWidth == 1 && threadIdx.x % 2 == 1) blocks_[0] = {blocks_[0].word[2], blocks_[0].word[3]};
      ++column_;
    }
    for (int i = 0; i < kWidth; ++i) {
      const u32* pair = blocks_[i / 2].word + i % 2 * 2;
      words[i] = has_spare_ ? pair[1] : pair[0];
    }
    has_spare_ = !has_spare_;
  }

  __device__ __forceinline__ void skip(u32 count) {
    const u32 dimension = 2 * column_ - has_spare_ + count;
    column_ = dimension / 2;
    has_spare_ = false;
    u32 unused[kWidth];
    if (dimension % 2 == 1) next(unused);
  }

 private:
  static constexpr int kBlocks = (kWidth + 1) / 2;

  MCPI_COSTLY static PhiloxBlock make_block(const PhiloxKeys& keys, u32 column, u32 lane, u64 row) {
    return philox_block(keys, column, lane, row);
  }

  const PhiloxKeys& keys_;
  u64 first_, row_;
  u32 lane_, column_;
  bool has_spare_;  // Apart from the column, so that it is a constant in a loop unrolled by two.
  PhiloxBlock blocks_[kBlocks]{};
};

// A block holds four coordinates of one sample.
class CurandPoints : public InSteps {
 public:
  __device__ CurandPoints(const ModelLaunch& launch, u64 first) : keys_(launch.round_keys), first_(first) {}

  __device__ void start(u32 step) {
    point_ = first_ + step * kStepPoints + threadIdx.x * kWidth;
    dimension_ = 0;
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    for (int i = 0; i < kWidth; ++i) {
      PhiloxBlock& block = blocks_[i];
      if (dimension_ % kCurandBlockWords == 0)
        block = make_block(keys_, point_ + i, dimension_ / kCurandBlockWords);
      words[i] = block.word[0];
      block = {block.word[1], block.word[2], block.word[3]};  // An index would put them in memory.
    }
    ++dimension_;
  }

  __device__ __forceinline__ void skip(u32 count) {
    const u32 dimension = dimension_ + count;
    dimension_ = dimension - dimension % kCurandBlockWords;
    u32 unused[kWidth];
#pragma unroll 1
    while (dimension_ < dimension) next(unused);
  }

 private:
  MCPI_COSTLY static PhiloxBlock make_block(const PhiloxKeys& keys, u64 point, u32 column) {
    return curand_block(keys, point, column);
  }

  const PhiloxKeys& keys_;
  u64 first_, point_;
  u32 dimension_;
  PhiloxBlock blocks_[kWidth]{};
};

class Mrg31k3pPoints : public InStretches {
 public:
  __device__ Mrg31k3pPoints(const ModelLaunch& launch, u64 first) : jumps_(launch.jumps) {
    const u64 points = first - launch.begin + offset(launch, 0, threadIdx.x, 0);
    generator_ = mrg_skip(launch.generator, points * kDimension, launch.jumps);
  }

  __device__ void start(u32 /*step*/) {}

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    const Drawn drawn = draw(generator_);
    generator_ = drawn.generator;
    words[0] = drawn.word;
  }

  __device__ void skip(u32 count) { generator_ = mrg_skip(generator_, count, jumps_); }

 private:
  struct Drawn {
    u32 word;
    Mrg generator;
  };

  // By value, so that the state stays in registers across a call.
  MCPI_COSTLY static Drawn draw(Mrg generator) {
    const u32 word = mrg_next(&generator);
    return {word, generator};
  }

  const MrgJump* jumps_;
  Mrg generator_;
};

// The sequence is linear, so a step's points are the first step's, moved by one word for each dimension. The
// lanes work out those words for 32 dimensions at a time, and pass them round. No state grows with the
// dimension.
class SobolPoints : public InSteps {
 public:
  __device__ SobolPoints(const ModelLaunch& launch, u64 first)
      : table_(launch.sobol_tables + u64{blockIdx.y} * kOwnDimension * kSobolWords),
        first_(low_word(first)) {}

  __device__ void start(u32 step) {
    const u32 point = first_ + step * kStepPoints;
    const u32 gray = point ^ (point >> 1);
    if constexpr (kOwnDimension <= kWarp) move_ ^= combine(table_, gray ^ gray_, threadIdx.x);
    gray_ = gray;
    dimension_ = 0;
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    if (kOwnDimension > kWarp && dimension_ % kWarp == 0)
      move_ = combine(table_, gray_, dimension_ + threadIdx.x);
    const u32 move = __shfl_sync(~0U, move_, dimension_);
    const u32* head = table_ + within(dimension_++, kOwnDimension) * kSobolHead + threadIdx.x * kWidth;
    if constexpr (kWidth == 4) {
      const uint4 loaded = __ldg(reinterpret_cast<const uint4*>(head));
      memcpy(words, &loaded, sizeof words);
    } else if constexpr (kWidth == 2) {
      const uint2 loaded = __ldg(reinterpret_cast<const uint2*>(head));
      memcpy(words, &loaded, sizeof words);
    } else {
      words[0] = __ldg(head);
    }
    for (u32& word : words) word ^= move;
  }

  __device__ void skip(u32 count) {
    dimension_ += count;
    if (kOwnDimension > kWarp) move_ = combine(table_, gray_, dimension_ - dimension_ % kWarp + threadIdx.x);
  }

 private:
  // The sum of the directions that `bits` picks.
  MCPI_COSTLY static u32 combine(const u32* table, u32 bits, u32 dimension) {
    const u32* directions = table + kOwnDimension * kSobolHead + within(dimension, kOwnDimension);
    u32 word = 0;
#pragma unroll 1
    for (; bits != 0; bits &= bits - 1) word ^= __ldg(directions + (__ffs(bits) - 1) * kOwnDimension);
    return word;
  }

  const u32* table_;
  u32 first_, dimension_;
  u32 gray_ = 0;
  u32 move_ = 0;
};

class LatticePoints : public InSteps {
 public:
  __device__ LatticePoints(const ModelLaunch& launch, u64 first)
      : axes_(launch.lattice_axes + u64{blockIdx.y} * kOwnDimension), first_(low_word(first)) {}

  __device__ void start(u32 step) {
    point_ = first_ + step * kStepPoints + threadIdx.x * kWidth;
    dimension_ = 0;
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    const uint2 axis = __ldg(reinterpret_cast<const uint2*>(axes_ + within(dimension_++, kOwnDimension)));
    for (int i = 0; i < kWidth; ++i) words[i] = tent(lattice_at({axis.x, axis.y}, point_ + i));
  }

  __device__ void skip(u32 count) { dimension_ += count; }

 private:
  const LatticeAxis* axes_;
  u32 first_, point_, dimension_;
};

}  // namespace mcpi::gpu
