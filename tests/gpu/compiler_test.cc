#include "gpu/model/compiler.h"

#include <gtest/gtest.h>

#include <atomic>
#include <future>

namespace mcpi::gpu {
namespace {

struct Text : Module {
  explicit Text(std::string its_text) : text(std::move(its_text)) {}
  std::string text;
};

// In place of a driver's compiler: a source that starts with "slow" waits to be released, and "bad" fails.
class CompilerTest : public testing::Test {
 protected:
  using Outcome = std::variant<std::shared_ptr<Module>, Error>;

  std::future<Outcome> request(const std::string& source, int client = 0, const std::string& target = "sm_90",
                               OwnerId owner = 0) {
    const auto promise = std::make_shared<std::promise<Outcome>>();
    std::future<Outcome> future = promise->get_future();
    compiler.request(
        &clients[client], source, target, [promise](Outcome made) { promise->set_value(std::move(made)); },
        owner);
    return future;
  }

  static std::string cubin_of(std::future<Outcome> future) {
    return dynamic_cast<Text&>(*std::get<0>(future.get())).text;
  }
  static Error::Kind kind_of(std::future<Outcome> future) { return std::get<Error>(future.get()).kind(); }

  Built compile(const std::string& source, const std::string& target) {
    ++compiles;
    if (source.starts_with("slow")) released.wait();
    if (source == "bad") fail(Error::Kind::kNoDevice, "no compiler");
    return {std::make_shared<Text>(source + " for " + target)};
  }

  int clients[2] = {};
  std::atomic<int> compiles = 0;
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
  Compiler compiler{{.threads = 2,
                     .max_queued = 3,
                     .max_cached = 2,
                     .build = std::bind_front(&CompilerTest::compile, this)}};
};

TEST_F(CompilerTest, ClientsThatAskTogetherShareOneCompile) {
  auto first = request("slow", 0);
  auto second = request("slow", 1);
  release.set_value();
  EXPECT_EQ(std::get<0>(first.get()), std::get<0>(second.get()));
  EXPECT_EQ(cubin_of(request("slow", 1)), "slow for sm_90");
  EXPECT_EQ(compiles, 1);
  EXPECT_EQ(compiler.counts(&clients[0]).compiles, 1);
  EXPECT_GT(compiler.counts(&clients[0]).time, Seconds{});
  EXPECT_EQ(compiler.counts(&clients[1]).compiles, 0);
  EXPECT_EQ(compiler.counts(&clients[1]).cache_hits, 2);
}

TEST_F(CompilerTest, EachArchitectureHasItsOwnKernel) {
  EXPECT_EQ(cubin_of(request("a")), "a for sm_90");
  EXPECT_EQ(cubin_of(request("a", 0, "sm_75")), "a for sm_75");
}

TEST_F(CompilerTest, TheLeastRecentlyUsedKernelMakesRoom) {
  for (const char* source : {"a", "b", "a", "c", "a"}) request(source).wait();
  EXPECT_EQ(compiles, 3);
  request("b").wait();
  EXPECT_EQ(compiles, 4);
}

TEST_F(CompilerTest, AFullQueueRefusesOnlyNewKernels) {
  request("slow 1");
  EXPECT_EQ(cubin_of(request("a")), "a for sm_90");
  request("slow 2");
  request("slow 3");
  EXPECT_EQ(kind_of(request("b")), Error::Kind::kFull);
  EXPECT_EQ(cubin_of(request("a")), "a for sm_90");
  auto joined = request("slow 3");
  release.set_value();
  EXPECT_EQ(cubin_of(std::move(joined)), "slow 3 for sm_90");
}

TEST_F(CompilerTest, OneOwnerCannotFillTheQueueForAnother) {
  for (const char* source : {"slow 1", "slow 2", "slow 3"}) request(source);
  auto others = request("b", 0, "sm_90", /*owner=*/1);
  release.set_value();
  EXPECT_EQ(cubin_of(std::move(others)), "b for sm_90");
}

TEST_F(CompilerTest, AFailureIsPassedOnAndNotKept) {
  EXPECT_EQ(kind_of(request("bad")), Error::Kind::kNoDevice);
  EXPECT_EQ(kind_of(request("bad")), Error::Kind::kNoDevice);
  EXPECT_EQ(compiles, 2);
}

TEST_F(CompilerTest, AForgottenClientIsNotCalled) {
  auto dropped = request("slow", 0);
  auto kept = request("slow", 1);
  compiler.forget(&clients[0]);
  release.set_value();
  EXPECT_EQ(cubin_of(std::move(kept)), "slow for sm_90");
  EXPECT_THROW(dropped.get(), std::future_error);
}

}  // namespace
}  // namespace mcpi::gpu
