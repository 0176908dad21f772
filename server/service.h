// The handlers of mcpi.v1.EstimatorService.
#pragma once

#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.grpc.pb.h"
#include "server/access.h"
#include "server/metrics.h"

namespace mcpi::server {

class Service final : public v1::EstimatorService::CallbackService {
 public:
  Service(Engine& engine, const Access& access, Metrics& metrics)
      : engine_(engine), access_(access), metrics_(metrics) {}

 private:
  using Context = grpc::CallbackServerContext;

  grpc::ServerWriteReactor<v1::EstimateResponse>* Estimate(Context* context,
                                                           const v1::EstimateRequest* request) override;
  grpc::ServerWriteReactor<v1::SampleResponse>* Sample(Context* context,
                                                       const v1::SampleRequest* request) override;
  grpc::ServerWriteReactor<v1::PointsResponse>* Points(Context* context,
                                                       const v1::PointsRequest* request) override;

  grpc::ServerUnaryReactor* Describe(Context* context, const v1::DescribeRequest* request,
                                     v1::DescribeResponse* response) override;
  grpc::ServerUnaryReactor* ListJobs(Context* context, const v1::ListJobsRequest* request,
                                     v1::ListJobsResponse* response) override;
  grpc::ServerUnaryReactor* CancelJob(Context* context, const v1::CancelJobRequest* request,
                                      v1::CancelJobResponse* response) override;

  Engine& engine_;
  const Access& access_;
  Metrics& metrics_;
};

}  // namespace mcpi::server
