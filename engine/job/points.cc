#include "engine/job/points.h"

#include <algorithm>

#include "core/hit_test.h"
#include "engine/job/plan.h"

namespace mcpi {
namespace {

constexpr u32 kBatchCells = 1 << 14;
constexpr u32 kMaxPointDimensions = 100'000;  // A point must fit in one message.

}  // namespace

PointBatches::PointBatches(const PointsRequest& request, const Caps& caps)
    : seed_(request.seed ? *request.seed : fresh_seed()),
      dimensions_(request.dimensions),
      left_(request.samples) {
  const SamplerInfo& sampler = info(request.sampler);
  check_count(request.samples, caps);
  if (sampler.quasi_random() && request.samples > sampler.max_points) {
    refuse("a replicate of the {} sampler has at most {} points, not {}", sampler.name, sampler.max_points,
           request.samples);
  }
  if (!sampler.quasi_random() && request.replicate != 0) {
    refuse("{} is pseudo-random, so it has no replicate {}", sampler.name, request.replicate);
  }
  if (dimensions_ == 0 || dimensions_ > kMaxPointDimensions) {
    refuse("dimensions must be from 1 to {}, not {}", kMaxPointDimensions, dimensions_);
  }
  const Sampling sampling{request.sampler, seed_, request.generating_vector};
  sampling.check(dimensions_);
  stream_ = point_stream(sampling, dimensions_, request.replicate, 0);
}

PointBatch PointBatches::next() {
  const u64 points = std::min<u64>(left_, std::max(1U, kBatchCells / dimensions_));
  left_ -= points;
  PointBatch batch{seed_, dimensions_, std::vector<u32>(points * dimensions_)};
  for (u64 i = 0; i < points; ++i) {
    const std::span<u32> point = std::span(batch.cells).subspan(i * dimensions_, dimensions_);
    stream_(point);
    if (dimensions_ == 2) batch.hits.push_back(is_hit(point[0], point[1]));
  }
  return batch;
}

}  // namespace mcpi
