// The default stream, one word at a time.
#pragma once

#include <vector>

#include "core/samplers/philox.h"
#include "cpu/model/coordinate_source.h"

namespace mcpi::cpu {

class PlainPhiloxSource : public CoordinateSource {
 public:
  explicit PlainPhiloxSource(u64 seed) : seed_(seed) {}

  void start_batch(u64 first, int /*size*/) override {
    first_ = first;
    dimension_ = 0;
  }

  void fill_next(std::span<u32> words) override {
    for (u64 i = 0; i < words.size(); ++i) words[i] = philox::coordinate(seed_, first_ + i, dimension_);
    ++dimension_;
  }

  std::vector<u32> words_of(u64 sample, int dimensions) const {
    std::vector<u32> words(dimensions);
    for (int j = 0; j < dimensions; ++j) words[j] = philox::coordinate(seed_, sample, j);
    return words;
  }

  int coordinates_taken() const { return static_cast<int>(dimension_); }

 private:
  u64 seed_;
  u64 first_ = 0;
  u32 dimension_ = 0;
};

}  // namespace mcpi::cpu
