// Between the API's messages and the engine's types.
#pragma once

#include "engine/job/points.h"
#include "engine/schedule/engine.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::server {

// These refuse a field or value that this release does not know, rather than answer another question.
void refuse_unknown_fields(const google::protobuf::Message& message);
Request from_proto(const v1::EstimateRequest& message);
Request from_proto(const v1::SampleRequest& message);
PointsRequest from_proto(const v1::PointsRequest& message);

v1::StopReason to_proto(StopReason reason);
v1::EstimateResponse to_proto(const Estimate& estimate);
v1::SampleResponse to_proto(const Rows& rows);
v1::PointsResponse to_proto(const PointBatch& batch);
v1::ListJobsResponse to_proto(const std::vector<JobStatus>& jobs);
v1::DescribeResponse describe(const Engine& engine);

}  // namespace mcpi::server
