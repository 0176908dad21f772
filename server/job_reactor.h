// One Estimate or Sample call: it starts a job, and writes what the job says to the client.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <memory>
#include <mutex>
#include <optional>

#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.pb.h"
#include "server/call.h"

namespace mcpi::server {

// It holds one unsent message at most, so a client that stops reading costs little: a newer estimate replaces
// the last, and more rows are asked for only once the last are written. The call finishes only after the
// engine has ended the job, so the engine never touches a finished call.
template <class Asked, class Reply>
class JobReactor final : public grpc::ServerWriteReactor<Reply>, public Listener {
 public:
  // The reactor owns itself until gRPC is done with it.
  static JobReactor* start(Engine& engine, const Access& access, Call call, const Asked& request);

  JobReactor(Engine& engine, Call call) : engine_(engine), call_(std::move(call)) {}

 private:
  static constexpr bool kOfRows = std::is_same_v<Reply, v1::SampleResponse>;

  void on_estimate(const Estimate& estimate) override;
  void on_rows(const Rows& rows) override;
  void on_error(const Error& error) override;

  void OnWriteDone(bool ok) override;
  void OnCancel() override;
  void OnDone() override;

  grpc::Status end(const Estimate& last);
  grpc::Status end_cancelled(const Estimate& last);
  void write_next(std::unique_lock<std::mutex> lock);

  Engine& engine_;

  std::mutex mutex_;
  std::shared_ptr<JobReactor> self_;
  Call call_;
  std::optional<JobId> job_;
  std::optional<Reply> unsent_;
  std::optional<grpc::Status> status_;  // Set once the job has ended.
  Reply sending_;
  std::unique_ptr<Admission::Place> unread_;
  u64 rows_sent_ = 0;
  bool client_left_ = false;
  bool writing_ = false;  // gRPC takes one write at a time, and finishing counts as one.
};

using EstimateReactor = JobReactor<v1::EstimateRequest, v1::EstimateResponse>;
using SampleReactor = JobReactor<v1::SampleRequest, v1::SampleResponse>;

}  // namespace mcpi::server
