// The handlers of mcpi.v1.EstimatorService.
#pragma once

#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.grpc.pb.h"
#include "server/access.h"
#include "server/handoff.h"
#include "server/job_reactor.h"
#include "server/metrics.h"
#include "server/points_reactor.h"
#include "server/translate.h"

namespace mcpi::server {

class Service final : public v1::EstimatorService::CallbackService {
 public:
  Service(Engine& engine, const Access& access, Metrics& metrics)
      : engine_(engine), access_(access), metrics_(metrics) {}

  grpc::ServerWriteReactor<v1::EstimateResponse>* Estimate(grpc::CallbackServerContext* context,
                                                           const v1::EstimateRequest* request) override {
    take_from_grpc(this);
    return EstimateReactor::start(engine_, access_, {Method::kEstimate, *context, metrics_}, *request);
  }

  grpc::ServerWriteReactor<v1::SampleResponse>* Sample(grpc::CallbackServerContext* context,
                                                       const v1::SampleRequest* request) override {
    take_from_grpc(this);
    return SampleReactor::start(engine_, access_, {Method::kSample, *context, metrics_}, *request);
  }

  grpc::ServerWriteReactor<v1::PointsResponse>* Points(grpc::CallbackServerContext* context,
                                                       const v1::PointsRequest* request) override {
    take_from_grpc(this);
    return new PointsReactor(engine_, access_, {Method::kPoints, *context, metrics_}, *request);
  }

  grpc::ServerUnaryReactor* Describe(grpc::CallbackServerContext* context,
                                     const v1::DescribeRequest* /*request*/,
                                     v1::DescribeResponse* response) override {
    take_from_grpc(this);
    Call call(Method::kDescribe, *context, metrics_);
    const std::optional<grpc::Status> refusal = call.attempt(access_, [&] { *response = describe(engine_); });
    const grpc::Status status = refusal ? *refusal : call.succeed();
    call.write_log();
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(status);
    return reactor;
  }

 private:
  Engine& engine_;
  const Access& access_;
  Metrics& metrics_;
};

}  // namespace mcpi::server
