// The default stream, one word at a time.
#pragma once

#include <vector>

#include "core/samplers/philox.h"
#include "cpu/model/coordinate_source.h"

namespace mcpi::cpu {

class PlainPhiloxSource : public CoordinateSource {
 public:
  explicit PlainPhiloxSource(u64 seed) : seed_(seed) {}

  void start_batch(u64 first, int /*size*/) override { first_ = first; }

  const u32* words(u32 dimension, const Lanes& lanes) override {
    for (int i = 0; i < lanes.count; ++i)
      words_[i] = philox_coordinate(seed_, first_ + lanes.samples[i], dimension);
    words_given_ += lanes.count;
    return words_;
  }

  std::vector<u32> words_of(u64 sample, int dimensions) const {
    std::vector<u32> words(dimensions);
    for (int j = 0; j < dimensions; ++j) words[j] = philox_coordinate(seed_, sample, j);
    return words;
  }

  int words_given() const { return words_given_; }

 private:
  u64 seed_;
  u64 first_ = 0;
  int words_given_ = 0;
  alignas(64) u32 words_[kMaxBatch];
};

}  // namespace mcpi::cpu
