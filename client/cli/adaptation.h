// What `--adapt` did, in words, and when to suggest it.
#pragma once

#include <string>
#include <vector>

#include "client/cli/runs.h"
#include "client/cli/table.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// Such as "a shift to 2 regions; 340 times less error in the pilot's trial".
std::string format_adaptation(const v1::Adaptation& adaptation);

// Such as "40,960 samples in 12.0 ms". A pilot that an earlier call took has no time.
std::string format_pilot_cost(const v1::Pilot& pilot);

// Notes that sum up the runs of a sweep or a comparison. There are none unless they adapted.
std::vector<Row> notes_on_adaptations(const RunList& runs);

inline constexpr const char* kTryAdapting = "try --adapt, which learns where the model's samples matter most";

// Whether a model's runs went without it, and one has a trouble that it may cure.
bool should_try_adapting(const v1::EstimateRequest& request, const RunList& runs);

// Says so once, if it should.
void suggest_adapting(const v1::EstimateRequest& request, const RunList& runs);

}  // namespace mcpi::cli
