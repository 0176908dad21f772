// Both ends of a remote device, joined in one process.
#include <atomic>
#include <future>

#include "cluster/backends.h"
#include "cluster/device_host.h"
#include "cluster/encoding.h"
#include "cpu/cpu_backend.h"
#include "tests/support/conformance.h"
#include "tests/support/faulty_backend.h"
#include "tests/support/jobs.h"

namespace mcpi::test {
namespace {

namespace wire = cluster::wire;

// Rank 1, with a thread for the network. It must outlive its backends.
class Loopback {
 public:
  explicit Loopback(Backends devices)
      : host_(std::make_unique<cluster::DeviceHost>(std::move(devices), [this](
                                                                            const cluster::Message& message) {
          network_->push([this, message] { caller.receive(cluster::parse<wire::Report>(*message).reply()); });
        })) {}

  ~Loopback() {
    settle();
    host_.reset();
    network_.reset();
  }

  Backends backends() {
    wire::Hello hello;
    host_->describe_devices(hello);
    return cluster::join_backends({}, {hello}, caller);
  }

  // Returns when the orders so far have arrived.
  void settle() {
    const auto settled = std::make_shared<std::promise<void>>();
    network_->push([settled] { settled->set_value(); });
    settled->get_future().wait();
  }

  std::atomic<int> definitions = 0;
  std::atomic<int> releases = 0;
  cluster::Caller caller{[this](int /*rank*/, const cluster::Message& message) {
    network_->push([this, order = cluster::parse<wire::Order>(*message)] {
      definitions += order.has_define();
      releases += order.has_release();
      host_->obey(order);
    });
  }};

 private:
  std::unique_ptr<TaskQueue> network_ = std::make_unique<TaskQueue>(1);
  std::unique_ptr<cluster::DeviceHost> host_;
};

Backends open_remote_cpu() {
  static std::optional<Loopback> loopback;
  return loopback.emplace(only(cpu::make_backend(2))).backends();
}

INSTANTIATE_TEST_SUITE_P(Cluster, Conformance,
                         testing::Values(Subject{"Remote", open_remote_cpu, 1'000'000'000}), subject_name);

TEST(Remote, AProblemGoesToARankOnceAndIsReleasedWithItsJob) {
  Backends two = only(cpu::make_backend(1));
  two.list.push_back(cpu::make_backend(1));
  Loopback rank(std::move(two));
  Engine engine(rank.backends(), {});
  EXPECT_EQ(submit(engine, {.seed = 42, .samples = 1'000'000'000})->last().summary.hits, 785386710);
  EXPECT_GT(rank.caller.slices(), 2);
  rank.settle();  // The last tally's callback, which holds the kernel, returns.
  rank.settle();
  EXPECT_EQ(rank.definitions, 1);
  EXPECT_EQ(rank.releases, 1);
}

TEST(Remote, AFailedSliceFailsOnlyItsJob) {
  Loopback rank(only(std::make_unique<FaultyBackend>(Fault::kFailSlice, 2'000'000)));
  Engine engine(rank.backends(), {});
  EXPECT_THAT([&] { submit(engine, {.samples = kMaxSamples})->last(); },
              throws(Error::Kind::kFailed, "planted"));
  EXPECT_EQ(submit(engine, {.seed = 42, .samples = 1'000'000})->last().summary.hits, 785902);
}

TEST(Remote, ALostRankFailsTheJobsThatWaitForIt) {
  Loopback rank(only(cpu::make_backend(1)));
  Engine engine(rank.backends(), {});
  const auto job = submit(engine, {.samples = kMaxSamples});
  job->first();
  rank.caller.lose(1, "it is silent");
  EXPECT_THAT([&] { job->last(); }, throws(Error::Kind::kUnavailable, "rank1-cpu is lost: it is silent"));
}

TEST(Remote, ARankThatWasLostWhileIdleFailsTheNextJob) {
  Loopback rank(only(cpu::make_backend(1)));
  Engine engine(rank.backends(), {});
  rank.caller.lose(1, "it is silent");
  EXPECT_THAT([&] { submit(engine, {})->last(); }, throws(Error::Kind::kUnavailable, "it is silent"));
}

}  // namespace
}  // namespace mcpi::test
