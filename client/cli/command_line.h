// mcpi-client's command line, parsed. docs/cli.md describes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/model_input.h"
#include "client/client.h"

namespace mcpi::cli {

enum class Command : std::uint8_t {
  kEstimate,
  kIntegrate,
  kCompare,
  kSample,
  kPoints,
  kUi,
  kJobs,
  kCancel,
  kInfo,
  kHealth
};
enum class DeviceChoice : std::uint8_t { kAuto, kCpu, kGpu, kOpenCl, kAll };

struct CommandLine {
  Command command = Command::kEstimate;
  client::Options connection;
  v1::EstimateRequest estimate;  // Without its model, whose files are still to be read.
  v1::SampleRequest sample;      // Likewise.
  ModelInput model;
  std::vector<std::string> sweeps;  // NAME=FROM:TO:STEP or NAME=A,B,C
  v1::PointsRequest points;
  std::uint64_t job = 0;
  DeviceChoice device = DeviceChoice::kAuto;
  std::string checkpoint;
  std::string plot;
  bool json = false;
  bool csv = false;
  int port = 0;  // Of the page, or 0 for any.
  bool no_browser = false;
};

// Fills in `line`. Returns an exit code if it has printed the help, the version or an error.
std::optional<int> parse_command_line(int argc, char** argv, CommandLine& line);

// Reads flags of `integrate` that came from elsewhere. It prints nothing, and throws std::invalid_argument.
CommandLine parse_integrate_flags(const std::vector<std::string>& words);

}  // namespace mcpi::cli
