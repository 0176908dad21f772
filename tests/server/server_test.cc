#include <cmath>
#include <future>
#include <random>
#include <thread>

#include "tests/engine/schedule/disguised_backend.h"
#include "tests/server/fixture.h"
#include "tests/support/faulty_backend.h"

namespace mcpi::server {
namespace {

using testing::HasSubstr;

TEST_F(ServerTest, ChecksRawRequestsItselfAndGoesOn) {
  start();
  const std::pair<void (*)(v1::EstimateRequest&), const char*> cases[] = {
      {[](auto& r) { r.set_samples(0); }, "samples"},
      {[](auto& r) { r.set_samples(kEndless + 1); }, "samples"},
      {[](auto& r) { r.set_confidence(0); }, "confidence"},
      {[](auto& r) { r.set_confidence(NAN); }, "confidence"},
      {[](auto& r) { r.set_time_limit_seconds(INFINITY); }, "time limit"},
      {[](auto& r) { r.set_sampler(std::string(100'000, 'x')); }, "the samplers are"},
      {[](auto& r) { r.set_device(static_cast<v1::DeviceKind>(4)); }, "kind of device"},
      {[](auto& r) { r.set_state("rubbish, and then more"); }, "damaged"},
      {[](auto& r) { r.GetReflection()->MutableUnknownFields(&r)->AddVarint(999, 1); }, "number 999"},
  };
  for (const auto& [spoil, cause] : cases) {
    v1::EstimateRequest request = pi_request(1000);
    spoil(request);
    const grpc::Status status = call(request)->finish();
    EXPECT_EQ(status.error_code(), grpc::StatusCode::INVALID_ARGUMENT) << cause;
    EXPECT_THAT(status.error_message(), HasSubstr(cause));
  }
  expect_right_count();
}

TEST_F(ServerTest, SaysWhyItHasNoOpenCl) {
  start();
  v1::EstimateRequest request = pi_request(1000);
  request.set_device(v1::DEVICE_KIND_OPENCL);
  const grpc::Status status = call(request)->finish();
  EXPECT_EQ(status.error_code(), grpc::StatusCode::FAILED_PRECONDITION);
  EXPECT_EQ(status.error_message(), "there is no OpenCL device to run on: it was started with --device cpu");

  grpc::ClientContext context;
  v1::DescribeResponse description;
  ASSERT_TRUE(stub->Describe(&context, {}, &description).ok());
  EXPECT_EQ(description.opencl_note(), "it was started with --device cpu");
  EXPECT_TRUE(description.devices(0).double_precision());
}

TEST_F(ServerTest, DescribesAnOpenClDeviceAndRunsOnIt) {
  start({}, [](const Options&) {
    Device device = test::opencl_device(DeviceKind::kOpenCl, "opencl0");
    device.doubles = false;
    return test::disguised({device});
  });
  grpc::ClientContext context;
  v1::DescribeResponse description;
  ASSERT_TRUE(stub->Describe(&context, {}, &description).ok());
  const v1::Device& described = description.devices(0);
  EXPECT_EQ(described.kind(), v1::DEVICE_KIND_OPENCL);
  EXPECT_EQ(described.platform(), "a platform");
  EXPECT_EQ(described.driver(), "1.2");
  EXPECT_TRUE(described.has_double_precision());
  EXPECT_FALSE(described.double_precision());

  v1::EstimateRequest request = pi_request(1000);
  request.set_device(v1::DEVICE_KIND_OPENCL);
  const auto stream = call(request);
  EXPECT_TRUE(stream->finish().ok());
  EXPECT_EQ(stream->last.device_kind(), v1::DEVICE_KIND_OPENCL);
}

TEST_F(ServerTest, ACancelOrADeadlineEndsTheJob) {
  start();
  auto cancelled = call(pi_request(kEndless));
  ASSERT_TRUE(cancelled->read());
  await_active_jobs(1);
  cancelled.reset();
  await_active_jobs(0);

  EXPECT_EQ(call(pi_request(kEndless), 200ms)->finish().error_code(), grpc::StatusCode::DEADLINE_EXCEEDED);
  await_active_jobs(0);
}

TEST_F(ServerTest, AFullServerRefusesJobsAndPointStreamsAlike) {
  start({.max_jobs = 1});
  auto running = call(pi_request(kEndless));
  ASSERT_TRUE(running->read());
  EXPECT_EQ(call(pi_request(1))->finish().error_code(), grpc::StatusCode::RESOURCE_EXHAUSTED);
  grpc::ClientContext context;
  EXPECT_EQ(stub->Points(&context, {})->Finish().error_code(), grpc::StatusCode::RESOURCE_EXHAUSTED);

  running.reset();
  await_active_jobs(0);
  expect_right_count();
}

TEST_F(ServerTest, AClientThatStopsReadingHoldsUpNobodyAndGetsTheLastEstimate) {
  start();
  // A window of one kilobyte, and estimates of 32 that fill it at once.
  grpc::ChannelArguments narrow;
  narrow.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  narrow.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  v1::EstimateRequest request;
  request.set_sampler("sobol");
  request.set_replicates(4096);
  request.set_time_limit_seconds(2);
  Stream stalled;
  stalled.reader = v1::EstimatorService::NewStub(dial(narrow))->Estimate(&stalled.context, request);

  await_active_jobs(1);
  expect_right_count();
  await_active_jobs(0);
  EXPECT_TRUE(stalled.finish().ok());
  EXPECT_EQ(stalled.last.stop_reason(), v1::STOP_REASON_TIME);
  EXPECT_LE(stalled.messages, 5);
}

TEST_F(ServerTest, ACrowdWithRandomCancelsGetsOnlyRightCounts) {
  start({.max_jobs = 1000});
  std::vector<std::jthread> clients;
  clients.reserve(kCrowd);
  for (int client = 0; client < kCrowd; ++client) {
    clients.emplace_back([this, client] {
      std::mt19937 random(client);
      const auto cancelled = call(pi_request(random() % 2 == 0 ? kEndless : 1'000'000));
      std::this_thread::sleep_for(random() % 30 * 1ms);
      cancelled->context.TryCancel();
      if (cancelled->finish().ok()) {
        EXPECT_EQ(cancelled->last.hits(), 785902);
      }
      expect_right_count();
    });
  }
  clients.clear();
  await_active_jobs(0);
}

TEST_F(ServerTest, ShuttingDownTurnsUnreadyAndHandsOverAStateThatAnotherServerTakes) {
  start({.drain_time = Options::Seconds(3600)});
  EXPECT_TRUE(healthy());
  v1::EstimateRequest timed;
  timed.set_time_limit_seconds(2);
  const auto short_job = call(timed);
  const auto long_job = call(pi_request(kEndless));
  ASSERT_TRUE(short_job->read() && long_job->read());

  auto stopping = std::async(std::launch::async, [this] { server->shut_down(); });
  EXPECT_TRUE(long_job->finish().ok());
  EXPECT_EQ(long_job->last.stop_reason(), v1::STOP_REASON_SHUTDOWN);
  EXPECT_FALSE(healthy());
  EXPECT_EQ(call(pi_request(1))->finish().error_code(), grpc::StatusCode::UNAVAILABLE);
  EXPECT_TRUE(short_job->finish().ok());
  EXPECT_EQ(short_job->last.stop_reason(), v1::STOP_REASON_TIME);
  stopping.get();

  start();
  v1::EstimateRequest request = pi_request(long_job->last.samples() + 12345);
  const auto unbroken = call(request);
  request.set_state(long_job->last.state());
  const auto resumed = call(request);
  ASSERT_TRUE(unbroken->finish().ok() && resumed->finish().ok());
  EXPECT_EQ(resumed->last.state(), unbroken->last.state());
}

TEST_F(ServerTest, ALostOrStalledDeviceFailsJobsAsUnavailableAndTurnsUnhealthy) {
  for (const test::Fault fault : {test::Fault::kLoseDevice, test::Fault::kStall}) {
    start({.slice_timeout = Options::Seconds(1)}, [fault](const Options&) {
      Backends backends;
      backends.list.push_back(std::make_unique<test::FaultyBackend>(fault, 2'000'000));
      return backends;
    });
    expect_right_count();
    const grpc::Status status = call(pi_request(kEndless))->finish();
    EXPECT_EQ(status.error_code(), grpc::StatusCode::UNAVAILABLE);
    EXPECT_THAT(status.error_message(), HasSubstr("device cpu is lost"));
    EXPECT_FALSE(healthy());
  }
}

}  // namespace
}  // namespace mcpi::server
