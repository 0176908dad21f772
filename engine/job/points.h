// A sampler's points, in batches for a client.
#pragma once

#include <optional>
#include <vector>

#include "core/point_stream.h"
#include "engine/request.h"

namespace mcpi {

struct PointsRequest {
  Sampler sampler = Sampler::kPhilox;
  std::optional<u64> seed;
  std::vector<u32> generating_vector;
  u64 samples = 1024;
  u32 dimensions = 2;
  u64 replicate = 0;
};

struct PointBatch {
  u64 seed;
  u32 dimensions;
  std::vector<u32> cells;
  std::vector<bool> hits;  // In two dimensions only.
};

class PointBatches {
 public:
  // Refuses a bad request.
  PointBatches(const PointsRequest& request, const Caps& caps);

  bool done() const { return left_ == 0; }
  u64 seed() const { return seed_; }

  // It takes about a millisecond at most.
  PointBatch next();

 private:
  u64 seed_;
  u32 dimensions_;
  u64 left_;
  PointStream stream_;
};

}  // namespace mcpi
