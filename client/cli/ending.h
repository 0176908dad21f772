// What the commands that run jobs do when one ends.
#pragma once

#include <functional>
#include <initializer_list>
#include <stop_token>
#include <string>
#include <vector>

#include "client/client.h"

namespace mcpi::cli {

// The exit code for a run's last estimate.
int exit_code_of(const v1::EstimateResponse& last);

// Says why that code is not zero, beyond a stop that the user asked for. `late` names the results that missed
// the tolerance.
void explain_ending(const v1::EstimateResponse& last, const std::vector<std::string>& late,
                    const std::stop_token& stop);

// The server's refusal of a state, with the file that it came from.
client::Error blame_checkpoint(const client::Error& error, const std::string& path);

// No failure among the steps keeps the others from being tried. The last one is rethrown.
void attempt_all(std::initializer_list<std::function<void()>> steps);

}  // namespace mcpi::cli
