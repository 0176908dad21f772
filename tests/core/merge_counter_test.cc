#include "core/moments/merge_counter.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace mcpi {
namespace {

// Spells out the order in which it was merged.
struct Bracketing {
  std::string text;
};

Bracketing merge(const Bracketing& a, const Bracketing& b) {
  return {b.text.empty() ? a.text : "(" + a.text + " " + b.text + ")"};
}

MergeCounter<Bracketing> count_tiles(u64 first, u64 end) {
  MergeCounter<Bracketing> counter;
  for (u64 tile = first; tile < end; ++tile) counter.push({std::to_string(tile)});
  return counter;
}

TEST(MergeCounter, MergesAsABinaryCounterCarries) {
  EXPECT_EQ(count_tiles(0, 0).total().text, "");
  EXPECT_EQ(count_tiles(0, 7).total().text, "(((0 1) (2 3)) ((4 5) 6))");
  EXPECT_EQ(count_tiles(0, 7).stack().size(), 3);
}

TEST(MergeCounter, IsBlindToSlicesAndCheckpoints) {
  std::mt19937 random(3);
  MergeCounter<Bracketing> counter;
  while (counter.tiles() < 500) {
    const u64 end = counter.tiles() + 1 + random() % 40;
    while (counter.tiles() < end) {
      const int level = largest_block_level(counter.tiles(), end);
      counter.push(count_tiles(counter.tiles(), counter.tiles() + (u64{1} << level)).total(), level);
    }
    ASSERT_EQ(counter.total().text, count_tiles(0, end).total().text);
    counter = MergeCounter<Bracketing>(counter.tiles(), counter.stack());
  }
}

TEST(MergeCounter, RefusesABlockOutOfLine) { EXPECT_THROW(count_tiles(0, 6).push({"x"}, 2), Error); }

TEST(MergeCounter, RefusesAStackOfTheWrongSize) {
  EXPECT_THROW(MergeCounter<Bracketing>(8, count_tiles(0, 7).stack()), Error);
}

}  // namespace
}  // namespace mcpi
