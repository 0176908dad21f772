// A real server on a free port, called through raw gRPC stubs.
#pragma once

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>

#include <thread>

#include "core/portable.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "mcpi/v1/estimator.grpc.pb.h"
#include "server/server.h"

namespace mcpi::server {

using std::chrono_literals::operator""ms;

inline constexpr u64 kEndless = 1'000'000'000'000'000'000;

#ifdef __SANITIZE_THREAD__
constexpr int kCrowd = 16;  // Each call raises many false alarms in gRPC, and suppressing one is slow.
#else
constexpr int kCrowd = 200;
#endif

inline v1::EstimateRequest pi_request(u64 samples) {
  v1::EstimateRequest request;
  request.set_seed(42);
  request.set_samples(samples);
  return request;
}

class ServerTest : public testing::Test {
 protected:
  // One Estimate call. It is cancelled if it is dropped unfinished.
  struct Stream {
    grpc::ClientContext context;
    std::unique_ptr<grpc::ClientReader<v1::EstimateResponse>> reader;
    v1::EstimateResponse last;
    int messages = 0;

    bool read() { return reader->Read(&last) && ++messages > 0; }

    grpc::Status finish() {
      while (read()) {
      }
      return std::exchange(reader, nullptr)->Finish();
    }

    ~Stream() {
      context.TryCancel();
      if (reader) finish();
    }
  };

  void start(Options options = {}, const Server::OpenBackends& open = {}) {
    options.listen = "127.0.0.1:0";
    options.devices = Devices::kCpu;
    options.threads = 2;
    server = std::make_unique<Server>(options, open);
    stub = v1::EstimatorService::NewStub(dial());
  }

  std::shared_ptr<grpc::Channel> dial(grpc::ChannelArguments arguments = {}) const {
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetMaxReceiveMessageSize(64 << 20);
    return grpc::CreateCustomChannel(server->address(), grpc::InsecureChannelCredentials(), arguments);
  }

  std::unique_ptr<Stream> call(const v1::EstimateRequest& request,
                               std::chrono::milliseconds deadline = 200'000ms) const {
    auto stream = std::make_unique<Stream>();
    stream->context.set_deadline(std::chrono::system_clock::now() + deadline);
    stream->reader = stub->Estimate(&stream->context, request);
    return stream;
  }

  void expect_right_count() const {
    const auto stream = call(pi_request(1'000'000));
    EXPECT_TRUE(stream->finish().ok());
    EXPECT_EQ(stream->last.hits(), 785902);
  }

  // The test's own time limit ends a wait that is in vain.
  void await_active_jobs(u32 count) const {
    for (v1::DescribeResponse description;; std::this_thread::sleep_for(5ms)) {
      grpc::ClientContext context;
      ASSERT_TRUE(stub->Describe(&context, {}, &description).ok());
      if (description.active_jobs() == count) return;
    }
  }

  bool healthy() const {
    grpc::ClientContext context;
    grpc::health::v1::HealthCheckResponse response;
    EXPECT_TRUE(grpc::health::v1::Health::NewStub(dial())->Check(&context, {}, &response).ok());
    return response.status() == grpc::health::v1::HealthCheckResponse::SERVING;
  }

  std::unique_ptr<Server> server;
  std::unique_ptr<v1::EstimatorService::Stub> stub;
};

}  // namespace mcpi::server
