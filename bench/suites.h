// The benchmarks of the server itself. Each starts its own servers, and prints a row for each figure.
#pragma once

#include <string>

namespace mcpi::bench {

void run_idle_suite();
void run_memory_suite();
void run_load_suite();
void run_sharing_suite();
void run_cluster_suite();

// For scripts/bench, which times whole calls through it. It answers each line of stdin, an EstimateRequest in
// JSON, with a line that holds the call's `seconds` and its last `reply`.
void time_calls(const std::string& server);

}  // namespace mcpi::bench
