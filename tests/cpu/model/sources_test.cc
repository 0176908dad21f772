#include <numeric>

#include "core/point_stream.h"
#include "cpu/model/coordinate_source.h"
#include "tests/cpu/model/each_target.h"
#include "tests/cpu/model/rows.h"

namespace mcpi::cpu {
namespace {

using SourceTest = EachTarget;

// The dimensions give each length of run about the limits of a vector and of a batch. The samples pass 2^32
// runs.
TEST_P(SourceTest, Sfc32GivesItsStreamInAnyDimensionAndBatch) {
  const Sampling sampling = {Sampler::kSfc32, 5};
  Row<u32> samples;
  std::iota(samples.begin(), samples.end(), 0);
  for (const u32 dimensions : {1, 2, 3, 5, 11, 16, 17, 60, 64, 65, 341, 512, 513, 1030}) {
    const auto source = make_source(sampling, dimensions, 0);
    u64 first = (u64{std::max(1024 / dimensions, 1U)} << 32) - 2 * u64{kMaxBatch};
    for (const int size : {kMaxBatch, kMaxBatch, kMinBatch, kMinBatch, 32, 64}) {
      const PointStream next = point_stream(sampling, dimensions, 0, first);
      std::vector<u32> expected(std::size_t{dimensions} * size);
      for (std::size_t i = 0; i < expected.size(); i += dimensions)
        next(std::span(expected).subspan(i, dimensions));

      source->start_batch(first, size);
      for (u32 j = 0; j < dimensions; j += 1 + j / 8) {
        const u32* words = source->words(j, {size, samples.data()});
        for (int i = 0; i < size; ++i)
          ASSERT_EQ(words[i], expected[i * dimensions + j]) << first + i << ", " << j << " of " << dimensions;
      }
      first += size;
    }
  }
}

MCPI_ON_EACH_TARGET(SourceTest);

}  // namespace
}  // namespace mcpi::cpu
