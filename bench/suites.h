// The benchmarks. Each starts its own servers, and prints a row for each figure.
#pragma once

namespace mcpi::bench {

void run_cpu_suite();
void run_gpu_suite();
void run_memory_suite();
void run_load_suite();
void run_cluster_suite();

}  // namespace mcpi::bench
