// The points of a model that has more dimensions than its quasi-random sampler. See points.cuh.
#pragma once

#include "core/samplers/padding.h"
#include "gpu/model/device/points.cuh"

namespace mcpi::gpu {

// The first kOwnDimension coordinates are Own's.
template <class Own>
class Padded : public InSteps {
 public:
  __device__ Padded(const ModelLaunch& launch, u64 first)
      : own_(launch, first),
        keys_(launch.round_keys),
        replicate_(launch.first_replicate + blockIdx.y),
        first_(low_word(first)) {}

  __device__ void start(u32 step) {
    own_.start(step);
    point_ = first_ + step * kStepPoints + threadIdx.x * kWidth;
    dimension_ = 0;
    column_ = ~0U;
  }

  __device__ __forceinline__ void next(u32 (&words)[kWidth]) {
    const u32 dimension = dimension_++;
    if (dimension < kOwnDimension) return own_.next(words);
    if (column_ != dimension / kPaddingBlockWords) {
      column_ = dimension / kPaddingBlockWords;
      for (int i = 0; i < kWidth; ++i) blocks_[i] = make_block(keys_, replicate_, point_ + i, column_);
    }
    for (int i = 0; i < kWidth; ++i) {
      const auto [w0, w1, w2, w3] = blocks_[i].word;  // An index would put them in memory.
      const bool odd = dimension % 2 == 1;
      const u32 early = odd ? w1 : w0;
      const u32 late = odd ? w3 : w2;
      words[i] = dimension % kPaddingBlockWords < 2 ? early : late;
    }
  }

  __device__ void skip(u32 count) {
    dimension_ += count;
    if (dimension_ < kOwnDimension) own_.skip(count);
  }

 private:
  // Never inlined, or each draw would double in length.
  __device__ __noinline__ static PhiloxBlock make_block(const PhiloxKeys& keys, u64 replicate, u32 point,
                                                        u32 column) {
    return padding_block(keys, replicate, point, column);
  }

  Own own_;
  const PhiloxKeys& keys_;
  u64 replicate_;
  u32 first_, point_, dimension_;
  u32 column_;  // Of the blocks.
  PhiloxBlock blocks_[kWidth]{};
};

}  // namespace mcpi::gpu
