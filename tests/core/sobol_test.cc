#include "core/samplers/sobol.h"

#include <gtest/gtest.h>

#include <set>

namespace mcpi {
namespace {

TEST(Sobol, UnscrambledPointsAreThePublishedOnes) {
  const double expected[5][4] = {
      {0, 0, 0, 0}, {.5, .5, .5, .5}, {.75, .25, .25, .25}, {.25, .75, .75, .75}, {.375, .375, .625, .875}};
  for (u32 point = 0; point < 5; ++point) {
    for (u32 j = 0; j < 4; ++j) EXPECT_EQ(sobol_at(plain_axis(j), point) * 0x1p-32, expected[point][j]);
  }
}

// Point 2^(b + 1) - 1 is direction b alone, so these 32 points fix all 2^32. The end-to-end tests get the
// same digest from SciPy.
TEST(Sobol, UnscrambledPointsEqualScipysInEveryDimension) {
  u64 digest = 0;
  for (u32 j = 0; j < 3667; ++j) {
    for (int bit = 0; bit < kSobolBits; ++bit)
      digest = digest * 1'000'003 + sobol_at(plain_axis(j), ~0U >> (31 - bit));
  }
  EXPECT_EQ(digest, 13020337190236129743U);
}

TEST(Sobol, ScrambledPointsStillFillEveryBoxOfTheNet) {
  for (u64 seed = 0; seed < 20; ++seed) {
    const SobolAxis x = scrambled_axis(seed, seed % 3, 0);
    const SobolAxis y = scrambled_axis(seed, seed % 3, 1);
    for (int x_bits = 0; x_bits <= 8; ++x_bits) {
      std::set<std::pair<u64, u64>> boxes;
      for (u32 i = 0; i < 256; ++i)
        boxes.emplace(u64{sobol_at(x, i)} >> (32 - x_bits), u64{sobol_at(y, i)} >> (24 + x_bits));
      EXPECT_EQ(boxes.size(), 256);
    }
  }
}

TEST(Sobol, EachSeedReplicateAndDimensionHasItsOwnScramble) {
  std::set<u32> images;
  std::set<u32> shifts;
  for (u32 i = 0; i < 8; ++i) {
    const Scramble scramble = make_scramble(i & 1, i >> 1 & 1, i >> 2);
    images.insert(scrambled_direction(scramble, 1U << 31));
    shifts.insert(scrambled_origin(scramble));
  }
  EXPECT_EQ(images.size(), 8);
  EXPECT_EQ(shifts.size(), 8);
}

}  // namespace
}  // namespace mcpi
