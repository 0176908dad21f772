// What the clients make of a pilot's replies, from a server that sends only those that a test gives it.
#include <gmock/gmock.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <unistd.h>

#include <filesystem>

#include "client/c/mcpi.h"
#include "client/cli/checkpoint.h"
#include "client/cli/commands.h"
#include "mcpi/v1/estimator.grpc.pb.h"
#include "tests/client/replies.h"

namespace mcpi {
namespace {

class PilotTest : public testing::Test, public v1::EstimatorService::Service {
 protected:
  PilotTest() {
    int port = 0;
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port).RegisterService(this);
    server = builder.BuildAndStart();
    line.connection.server = fmt::format("127.0.0.1:{}", port);
    std::filesystem::create_directory(folder);
    line.checkpoint = folder / "checkpoint.json";
    line.plot = folder / "plot.svg";
  }

  ~PilotTest() override {
    mcpi_estimate_free(estimate);
    std::filesystem::remove_all(folder);
  }

  grpc::Status Estimate(grpc::ServerContext* /*context*/, const v1::EstimateRequest* request,
                        grpc::ServerWriter<v1::EstimateResponse>* writer) override {
    heard = *request;
    for (const v1::EstimateResponse& reply : script) writer->Write(reply);
    return grpc::Status::OK;
  }

  static v1::EstimateResponse in_pilot(const std::string& state,
                                       v1::StopReason reason = v1::STOP_REASON_UNSPECIFIED) {
    v1::EstimateResponse reply;
    reply.mutable_pilot()->set_running(true);
    reply.set_state(state);
    reply.set_stop_reason(reason);
    return reply;
  }

  static v1::EstimateResponse finished() {
    v1::EstimateResponse reply = replies::run_of(1024);
    replies::add_result(reply, "y", 1);
    replies::fill(*replies::add_histogram(reply, "shape", {0.25, 0.5}).mutable_above(), 0.25, 0.125);
    reply.mutable_pilot()->set_samples(4096);
    reply.set_effective_samples(12.5);
    reply.set_state("done");
    reply.set_stop_reason(v1::STOP_REASON_SAMPLES);
    return reply;
  }

  // It counts the updates that it hears.
  mcpi_status run_in_c(mcpi_job job) {
    const mcpi_options options{.size = sizeof options, .server = line.connection.server.c_str()};
    mcpi_client* client = nullptr;
    mcpi_connect(&options, &client);
    job.size = sizeof job;
    job.context = &updates;
    job.on_progress = [](const mcpi_estimate*, void* count) {
      ++*static_cast<int*>(count);
      return 0;
    };
    const mcpi_status status = mcpi_run(client, &job, &estimate);
    mcpi_client_free(client);
    return status;
  }

  std::vector<v1::EstimateResponse> script;
  v1::EstimateRequest heard;
  std::filesystem::path folder = fmt::format("{}mcpi-pilot-{}", testing::TempDir(), getpid());
  cli::CommandLine line;
  const mcpi_estimate* estimate = nullptr;
  int updates = 0;
  std::unique_ptr<grpc::Server> server;
};

TEST_F(PilotTest, ARunOrASweepThatIsCancelledInItKeepsItsState) {
  line.sweeps = {"a=1"};
  for (const auto command : {cli::run_estimate, cli::run_sweep}) {
    script = {in_pilot("first"), in_pilot("second", v1::STOP_REASON_CANCELLED)};
    EXPECT_EQ(command(line, {}), cli::kExitInterrupted);
    EXPECT_FALSE(std::filesystem::exists(line.plot));

    script = {finished()};
    EXPECT_EQ(command(line, {}), cli::kExitDone);
    EXPECT_EQ(heard.state(), "second");
    EXPECT_TRUE(std::filesystem::remove(line.plot));
    std::filesystem::remove(line.checkpoint);
  }
}

TEST_F(PilotTest, ALimitThatEndsItIsAFailureThatKeepsItsState) {
  script = {in_pilot("first"), in_pilot("second", v1::STOP_REASON_TIME)};
  EXPECT_THAT(
      [&] { cli::run_estimate(line, {}); },
      testing::ThrowsMessage<client::Error>(testing::HasSubstr("the time limit ended the job in its")));
  EXPECT_EQ(cli::Checkpoint(line.checkpoint, cli::Checkpoint::Of::kRun).state(), "second");
}

TEST_F(PilotTest, AStopRequestInItReturnsItsState) {
  script = {in_pilot("first")};
  const std::stop_source stop;
  const v1::EstimateResponse last =
      client::Client(line.connection)
          .estimate({}, [&](const auto&) { stop.request_stop(); }, stop.get_token());
  EXPECT_EQ(last.stop_reason(), v1::STOP_REASON_CANCELLED);
  EXPECT_EQ(last.state(), "first");
}

TEST_F(PilotTest, ACProgramMeetsNoEstimateWithoutResultsUnlessItAsks) {
  script = {in_pilot("first"), in_pilot("second", v1::STOP_REASON_CANCELLED)};
  EXPECT_EQ(run_in_c({}), MCPI_FAILED);
  EXPECT_EQ(updates, 0);

  ASSERT_EQ(run_in_c({.pilot_updates = 1}), MCPI_OK);
  EXPECT_EQ(updates, 1);
  EXPECT_TRUE(estimate->pilot_running);
  EXPECT_EQ(std::string_view(static_cast<const char*>(estimate->state), estimate->state_size), "second");
}

TEST_F(PilotTest, ACProgramReadsWhatFollowsIt) {
  script = {in_pilot("first"), finished()};
  ASSERT_EQ(run_in_c({.distribution = 1}), MCPI_OK);
  EXPECT_TRUE(heard.distribution());
  EXPECT_EQ(estimate->pilot_samples, 4096);
  EXPECT_EQ(estimate->effective_samples, 12.5);
  ASSERT_EQ(estimate->histogram_count, 1);
  const mcpi_histogram& shape = *estimate->histograms[0];
  ASSERT_EQ(shape.bin_count, 2);
  EXPECT_STREQ(shape.bins[1]->name, "shape[2]");
  EXPECT_EQ(shape.edges[2], 2);
  EXPECT_EQ(shape.below->value, 0);
  EXPECT_EQ(shape.above->value, 0.25);
  EXPECT_EQ(estimate->adaptation, nullptr);
}

TEST_F(PilotTest, ACProgramReadsWhatItLearned) {
  script = {finished()};
  script[0].mutable_pilot()->set_seconds(0.5);
  v1::Adaptation& sent = *script[0].mutable_adaptation();
  sent.add_changes("rotate");
  sent.add_changes("shift");
  sent.set_description("two changes");
  sent.set_gain(40);
  sent.set_settled(true);

  ASSERT_EQ(run_in_c({.adapt = 1}), MCPI_OK);
  EXPECT_TRUE(heard.adapt());
  EXPECT_EQ(heard.sampler(), "");
  EXPECT_EQ(estimate->pilot_seconds, 0.5);
  const mcpi_adaptation& learned = *estimate->adaptation;
  ASSERT_EQ(learned.change_count, 2);
  EXPECT_STREQ(learned.changes[1], "shift");
  EXPECT_STREQ(learned.description, "two changes");
  EXPECT_EQ(learned.gain, 40);
  EXPECT_TRUE(learned.settled);
}

}  // namespace
}  // namespace mcpi
