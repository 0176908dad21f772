#include "core/samplers/philox.h"

#include <gmock/gmock.h>

namespace mcpi {
namespace {

using testing::ElementsAre;

// From Random123's file of known answers.
TEST(Philox, GivesThePublishedBlocks) {
  EXPECT_THAT(philox({0, 0, 0, 0}, philox_keys(0)).word,
              ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox({~0U, ~0U, ~0U, ~0U}, philox_keys(~u64{0})).word,
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT_THAT(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, philox_keys(0x299f31d0'a4093822)).word,
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

}  // namespace
}  // namespace mcpi
