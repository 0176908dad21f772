// One Estimate call: it starts a job, and writes the job's estimates to the client.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <memory>
#include <mutex>
#include <optional>

#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.pb.h"
#include "server/call.h"

namespace mcpi::server {

// Only the newest unsent estimate is kept, so a client that stops reading costs nothing. The call finishes
// only after the engine has ended the job, so the engine never touches a finished call.
class EstimateReactor final : public grpc::ServerWriteReactor<v1::EstimateResponse>, public Listener {
 public:
  // The reactor owns itself until gRPC is done with it.
  static EstimateReactor* start(Engine& engine, const Access& access, Call call,
                                const v1::EstimateRequest& request);

  EstimateReactor(Engine& engine, Call call) : engine_(engine), call_(std::move(call)) {}

 private:
  void on_estimate(const Estimate& estimate) override;
  void on_error(const Error& error) override;

  void OnWriteDone(bool ok) override;
  void OnCancel() override;
  void OnDone() override;

  void write_next(std::unique_lock<std::mutex> lock);

  Engine& engine_;

  std::mutex mutex_;
  std::shared_ptr<EstimateReactor> self_;
  Call call_;
  std::optional<JobId> job_;
  std::optional<v1::EstimateResponse> unsent_;
  std::optional<grpc::Status> status_;  // Set once the job has ended.
  v1::EstimateResponse sending_;
  bool writing_ = false;  // gRPC takes one write at a time, and finishing counts as one.
};

}  // namespace mcpi::server
