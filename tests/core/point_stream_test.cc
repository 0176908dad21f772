#include "core/point_stream.h"

#include <gtest/gtest.h>

namespace mcpi {
namespace {

TEST(PointStream, APointDependsOnlyOnItsIndex) {
  for (const SamplerInfo& sampler : kSamplers) {
    for (const u32 dimensions : {1, 2, 7, 1500}) {
      const Sampling sampling{sampler.sampler, 99};
      const PointStream from_zero = point_stream(sampling, dimensions, 0, 0);
      std::vector<u32> walked(dimensions);
      std::vector<u32> jumped(dimensions);
      for (u64 index = 0; index < 4400 / dimensions + 3; ++index) {
        from_zero(walked);
        point_stream(sampling, dimensions, 0, index)(jumped);
        ASSERT_EQ(walked, jumped) << sampler.name << ", " << dimensions << " dimensions, point " << index;
      }
    }
  }
}

}  // namespace
}  // namespace mcpi
