// One Points call. It makes a batch only when the last has been written, so it runs at the client's pace.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <mutex>
#include <optional>

#include "engine/job/points.h"
#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.pb.h"
#include "server/call.h"

namespace mcpi::server {

// It deletes itself when gRPC is done with it.
class PointsReactor final : public grpc::ServerWriteReactor<v1::PointsResponse> {
 public:
  PointsReactor(Engine& engine, const Access& access, Call call, const v1::PointsRequest& request);

 private:
  void OnWriteDone(bool ok) override;
  void OnDone() override;

  // Fills `sending_`, or else gives the call's status.
  std::optional<grpc::Status> next_batch();
  void send(const std::optional<grpc::Status>& status);

  std::mutex mutex_;
  Call call_;
  Admission::Place place_;
  std::optional<PointBatches> batches_;
  std::optional<Seconds> time_cap_;
  v1::PointsResponse sending_;
};

}  // namespace mcpi::server
