// mcpi-client's commands. Each returns its exit code, or throws.
#pragma once

#include <stop_token>

#include "client/cli/command_line.h"

namespace mcpi::cli {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitToleranceMissed = 3;
inline constexpr int kExitInterrupted = 130;

int run_estimate(const CommandLine& line, const std::stop_token& stop);
int run_sweep(const CommandLine& line, const std::stop_token& stop);
int run_compare(const CommandLine& line, const std::stop_token& stop);
int run_sample(const CommandLine& line, const std::stop_token& stop);
int run_points(const CommandLine& line, const std::stop_token& stop);
int run_jobs(const CommandLine& line);
int run_cancel(const CommandLine& line);
int run_info(const CommandLine& line);
int run_health(const CommandLine& line);

inline v1::DeviceKind device_kind(DeviceChoice choice) {
  if (choice == DeviceChoice::kCpu) return v1::DEVICE_KIND_CPU;
  if (choice == DeviceChoice::kOpenCl) return v1::DEVICE_KIND_OPENCL;
  return choice == DeviceChoice::kGpu ? v1::DEVICE_KIND_GPU : v1::DEVICE_KIND_UNSPECIFIED;
}

}  // namespace mcpi::cli
