// One Points call. It makes a batch only when the last has been written, so it runs at the client's pace.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <memory>
#include <mutex>
#include <optional>

#include "engine/job/points.h"
#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.pb.h"
#include "server/call.h"

namespace mcpi::server {

// The engine can end the job at any time, even while a write waits for the client. The call finishes only
// after the engine has ended the job.
class PointsReactor final : public grpc::ServerWriteReactor<v1::PointsResponse>, public Listener {
 public:
  // The reactor owns itself until gRPC is done with it.
  static PointsReactor* start(Engine& engine, const Access& access, Call call,
                              const v1::PointsRequest& request);

  PointsReactor(Engine& engine, Call call) : engine_(engine), call_(std::move(call)) {}

 private:
  void on_estimate(const Estimate& estimate) override;
  void on_error(const Error& error) override;

  void OnWriteDone(bool ok) override;
  void OnDone() override;

  void write_next(std::unique_lock<std::mutex> lock);
  void end(std::unique_lock<std::mutex> lock);

  Engine& engine_;

  std::mutex mutex_;
  std::shared_ptr<PointsReactor> self_;
  Call call_;
  JobId job_ = 0;
  u64 samples_ = 0;
  std::optional<PointBatches> batches_;
  std::optional<grpc::Status> status_;  // Set once the job has ended.
  v1::PointsResponse sending_;
  std::unique_ptr<Admission::Place> unread_;
  bool writing_ = true;  // Or about to. Whoever clears it finishes the call, if the job has ended.
  bool client_left_ = false;
};

}  // namespace mcpi::server
