// mcpi-client's command line, parsed. docs/cli.md describes it.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "client/client.h"

namespace mcpi::cli {

enum class Command : std::uint8_t { kEstimate, kCompare, kPoints, kInfo, kHealth };
enum class DeviceChoice : std::uint8_t { kAuto, kCpu, kGpu, kAll };

struct CommandLine {
  Command command = Command::kEstimate;
  client::Options connection;
  v1::EstimateRequest estimate;
  v1::PointsRequest points;
  DeviceChoice device = DeviceChoice::kAuto;
  std::string checkpoint;
  std::string plot;
  bool json = false;
};

// An exit code instead, if it has printed the help, the version or an error.
std::variant<CommandLine, int> parse_command_line(int argc, char** argv);

}  // namespace mcpi::cli
