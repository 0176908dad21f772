#include "core/point_stream.h"

#include <gtest/gtest.h>

#include <set>

#include "core/samplers/philox.h"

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

TEST(ModelWords, ComeFromPhiloxPastASamplersOwnDimensions) {
  constexpr u64 kReplicate = (u64{3} << 32) + 5;
  for (const auto& [sampling, own] : {std::pair{Sampling{Sampler::kSobol, 99}, 3667U},
                                      {Sampling{Sampler::kLattice, 99}, 9125U},
                                      {Sampling{Sampler::kLattice, 99, {1, 7, 11}}, 3U}}) {
    ASSERT_EQ(sampling.own_dimensions(), own);
    std::vector<u32> expected = model_words(sampling, own, kReplicate, 17);
    for (u32 j = own; j < own + 9; ++j) {
      expected.push_back(philox({17, 0x80000000 + j / 4, 3, 5}, philox_keys(99)).word[j % 4]);
    }
    EXPECT_EQ(model_words(sampling, own + 9, kReplicate, 17), expected);
  }
}

TEST(ModelWords, ShareNoPaddingBetweenPointsReplicatesOrSeeds) {
  std::set<u32> seen;
  for (const u64 seed : {0, 1}) {
    for (const u64 replicate : {u64{0}, u64{1}, u64{1} << 32}) {
      for (const u64 point : {0, 1, 2, 1024}) {
        const std::vector<u32> words = model_words({Sampler::kLattice, seed, {1}}, 11, replicate, point);
        seen.insert(words.begin() + 1, words.end());
      }
    }
  }
  EXPECT_EQ(seen.size(), 2 * 3 * 4 * 10);
}

}  // namespace
}  // namespace mcpi
