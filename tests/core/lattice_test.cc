#include "core/samplers/lattice.h"

#include <gmock/gmock.h>

#include <set>

#include "core/sampler.h"

namespace mcpi {
namespace {

TEST(Lattice, UsesKuosVector) {
  const Sampling sampling{Sampler::kLattice};
  const std::span<const u32> start = sampling.lattice_vector().first(5);
  EXPECT_THAT(std::vector(start.begin(), start.end()),
              testing::ElementsAre(1, 182667, 213731, 255351, 96013));
}

TEST(Lattice, EveryPowerOfTwoPrefixIsAShiftedLattice) {
  const LatticeAxis x = lattice_axis(5, 2, 0, 1);
  const LatticeAxis y = lattice_axis(5, 2, 1, 182667);
  for (int bits = 1; bits <= 10; ++bits) {
    std::set<std::pair<u32, u32>> points;
    std::set<std::pair<u32, u32>> expected;
    for (u32 i = 0; i < 1U << bits; ++i) {
      points.emplace(lattice_at(x, i) - x.shift, lattice_at(y, i) - y.shift);
      expected.emplace(i << (32 - bits), (i * 182667) << (32 - bits));
    }
    EXPECT_EQ(points, expected);
  }
}

}  // namespace
}  // namespace mcpi
