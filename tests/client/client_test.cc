#include "client/client.h"

#include <gtest/gtest.h>

namespace mcpi::client {
namespace {

class ClientTest : public testing::Test {
 protected:
  static v1::EstimateRequest request_for(std::uint64_t samples) {
    v1::EstimateRequest request;
    request.set_seed(42);
    request.set_samples(samples);
    return request;
  }

  Client client{{.local = true, .cpu_only = true, .threads = 1}};
};

TEST_F(ClientTest, RunsAJobEmbedded) {
  EXPECT_EQ(client.address(), "");
  EXPECT_TRUE(client.serving());
  EXPECT_EQ(client.estimate(request_for(1'000'000)).hits(), 785902);
}

TEST_F(ClientTest, AStopRequestReturnsTheNewestEstimate) {
  const std::stop_source stop;
  const v1::EstimateResponse last =
      client.estimate(request_for(1e18), [&](const auto&) { stop.request_stop(); }, stop.get_token());
  EXPECT_EQ(last.stop_reason(), v1::STOP_REASON_CANCELLED);
  EXPECT_EQ(last.hits(), client.estimate(request_for(last.samples())).hits());
}

TEST_F(ClientTest, ACallbacksExceptionPassesThroughAndTheClientGoesOn) {
  EXPECT_THROW(client.estimate(request_for(1e18), [](const auto&) { throw std::domain_error("mine"); }),
               std::domain_error);
  EXPECT_EQ(client.estimate(request_for(65536)).hits(), 51407);
}

}  // namespace
}  // namespace mcpi::client
