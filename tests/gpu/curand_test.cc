// The conformance suite holds every back end to point_stream, and this holds that to cuRAND's own code.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#define QUALIFIERS static inline  // cuRAND's device functions, compiled for the host.
#include <curand_kernel.h>

#include "core/point_stream.h"

namespace mcpi {
namespace {

TEST(Curand, ACoordinateIsTheWordThatCurandGivesInTheSamplesSubsequence) {
  for (const u64 seed : {u64{0}, u64{1234}, ~u64{0} - 5}) {
    for (const u64 first : {u64{0}, (u64{1} << 32) - 50, u64{999'999'999'999'999'900}}) {
      const PointStream next = point_stream({Sampler::kCurand, seed}, 11, 0, first);
      for (u64 sample = first; sample < first + 100; ++sample) {
        std::vector<u32> words(11);
        next(words);
        curandStatePhilox4_32_10_t state;
        curand_init(seed, sample, 0, &state);
        for (const u32 word : words) ASSERT_EQ(word, ::curand(&state)) << seed << ", sample " << sample;
      }
    }
  }
}

}  // namespace
}  // namespace mcpi
