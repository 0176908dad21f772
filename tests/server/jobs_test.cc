// ListJobs and CancelJob, against each kind of call.
#include "tests/server/fixture.h"

namespace mcpi::server {
namespace {

class JobsTest : public ServerTest {
 protected:
  v1::ListJobsResponse list() const {
    grpc::ClientContext context;
    v1::ListJobsResponse jobs;
    EXPECT_TRUE(stub->ListJobs(&context, {}, &jobs).ok());
    return jobs;
  }

  grpc::StatusCode cancel(u64 id) const {
    grpc::ClientContext context;
    v1::CancelJobRequest request;
    request.set_id(id);
    v1::CancelJobResponse response;
    return stub->CancelJob(&context, request, &response).error_code();
  }

  template <class Message>
  static grpc::StatusCode read_to_end(grpc::ClientReader<Message>& reader) {
    for (Message message; reader.Read(&message);) {
    }
    return reader.Finish().error_code();
  }

  static v1::SampleRequest endless_rows() {
    v1::SampleRequest request;
    request.mutable_model()->set_text("uniform(0, 1)");
    request.set_samples(kEndless);
    return request;
  }

  static v1::PointsRequest endless_points() {
    v1::PointsRequest request;
    request.set_samples(kEndless);
    return request;
  }

  grpc::ClientContext contexts[2];
};

TEST_F(JobsTest, ACancelledJobEndsWithItsEstimateAndOk) {
  start();
  const auto stream = call(pi_request(kEndless));
  ASSERT_TRUE(stream->read());
  const v1::Job job = list().jobs().at(0);
  EXPECT_GE(job.samples(), stream->last.samples());
  EXPECT_EQ(cancel(job.id() + 1), grpc::StatusCode::NOT_FOUND);
  EXPECT_EQ(cancel(job.id()), grpc::StatusCode::OK);
  EXPECT_EQ(cancel(job.id()), grpc::StatusCode::NOT_FOUND);
  EXPECT_TRUE(stream->finish().ok());
  EXPECT_EQ(stream->last.stop_reason(), v1::STOP_REASON_CANCELLED);
  EXPECT_GE(stream->last.samples(), job.samples());
}

TEST_F(JobsTest, CancelledRowsAndPointsNeverPassForAllOfThem) {
  start();
  const auto rows = stub->Sample(&contexts[0], endless_rows());
  const auto points = stub->Points(&contexts[1], endless_points());
  while (list().jobs_size() < 2) std::this_thread::sleep_for(5ms);
  for (const v1::ListJobsResponse running = list(); const v1::Job& job : running.jobs()) {
    EXPECT_EQ(cancel(job.id()), grpc::StatusCode::OK);
  }
  await_active_jobs(0);
  EXPECT_EQ(read_to_end(*rows), grpc::StatusCode::ABORTED);
  EXPECT_EQ(read_to_end(*points), grpc::StatusCode::ABORTED);
}

TEST_F(JobsTest, TheTimeCapEndsTheJobsOfStalledReaders) {
  start({.max_time = Options::Seconds(1)});
  const auto rows = stub->Sample(&contexts[0], endless_rows());
  const auto points = stub->Points(&contexts[1], endless_points());
  rows->WaitForInitialMetadata();
  points->WaitForInitialMetadata();
  await_active_jobs(0);
  EXPECT_EQ(read_to_end(*rows), grpc::StatusCode::RESOURCE_EXHAUSTED);
  EXPECT_EQ(read_to_end(*points), grpc::StatusCode::RESOURCE_EXHAUSTED);
}

}  // namespace
}  // namespace mcpi::server
