// A state of version 1 knows its model by the listing and the values, and assumes the tile's size. If one of
// these fails, users' checkpoints no longer open: move the change into a pass after the fingerprint is taken.
#include <gtest/gtest.h>

#include <set>

#include "tests/released/pins.h"

namespace mcpi::test {
namespace {

TEST(ReleasedModels, KeepTheirListingsValuesAndTiles) {
  const auto pinned = sections_of(pinned_files().at("0.2.0/lowering.txt"));
  ASSERT_EQ(pinned.size(), pinned_models().size());
  for (const auto& [name, source] : pinned_models()) EXPECT_EQ(lowering_of(source), pinned.at(name)) << name;
}

TEST(ReleasedModels, UseEveryReleasedOperation) {
  constexpr std::size_t kReleasedOperations = 57;
  std::set<model::Op> used;
  for (const auto& [name, source] : pinned_models()) {
    for (const model::Instruction& step : model::compile(source).program.code) used.insert(step.op);
  }
  EXPECT_EQ(used.size(), kReleasedOperations);
}

}  // namespace
}  // namespace mcpi::test
