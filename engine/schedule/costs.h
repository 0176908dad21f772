// What a job will take, judged before it takes it. Sizes err on the high side.
#pragma once

#include "engine/job/plan.h"
#include "engine/job/points.h"
#include "engine/request.h"

namespace mcpi {

// Whether `make_plan` ends within a few milliseconds. Finding out takes no longer than that.
bool is_quick_to_check(const Request& request);
bool is_quick_to_evaluate(const model::Model& model);
bool is_quick_to_learn_from(const Plan& pilot);

u64 bytes_while_waiting(const Request& request);
u64 bytes_while_checked_at_length(const Request& request);

// `device` stands for all that the job runs on.
u64 bytes_while_running(const Plan& plan, const Device& device);
u64 bytes_while_running(const PointsRequest& request);

}  // namespace mcpi
