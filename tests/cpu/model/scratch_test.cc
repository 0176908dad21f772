#include "cpu/model/scratch.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace mcpi::cpu {
namespace {

TEST(Scratch, HandsABufferOnOnlyWhenItIsFree) {
  const auto pool = Scratch::pool();
  {
    const Scratch first(1 << 20);
    std::fill_n(static_cast<char*>(first.data()), 1 << 20, 'x');
  }
  const Scratch second(100);
  EXPECT_EQ(static_cast<char*>(second.data())[(1 << 20) - 1], 'x');
  EXPECT_NE(Scratch(100).data(), second.data());
}

TEST(Scratch, IsFreedWithItsLastUser) {
  std::weak_ptr<Scratch::Pool> pool;
  {
    const Scratch scratch(100);
    pool = Scratch::pool();
    EXPECT_FALSE(pool.expired());
  }
  EXPECT_TRUE(pool.expired());
}

}  // namespace
}  // namespace mcpi::cpu
