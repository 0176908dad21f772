#include "proto/endpoint.h"

#include <gtest/gtest.h>

namespace mcpi::proto {
namespace {

TEST(Address, TellsLoopbackFromTheRest) {
  for (const char* text : {"127.0.0.1:1", "127.8.9.1:0", "localhost:31415", "[::1]:65535"}) {
    EXPECT_TRUE(Address::parse(text).is_loopback()) << text;
    EXPECT_EQ(Address::parse(text).text(), text);
  }
  for (const char* text :
       {"0.0.0.0:1", "[::]:1", "128.0.0.1:1", "127.0.0.1.example:1", "localhost.example:1"}) {
    EXPECT_FALSE(Address::parse(text).is_loopback()) << text;
  }
}

TEST(Address, NeedsAHostAndAPort) {
  for (const char* text : {"", "host", "31415", ":1", "host:", "host:65536", "host:-1", "host:1x"}) {
    EXPECT_THROW(Address::parse(text), std::invalid_argument) << text;
  }
}

}  // namespace
}  // namespace mcpi::proto
