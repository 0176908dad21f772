// mcpi-server's command line and MCPI_ variables.
#pragma once

#include <variant>

#include "server/log.h"
#include "server/options.h"

namespace mcpi::server {

struct Flags {
  Options options;
  LogFormat log_format = LogFormat::kText;
  LogLevel log_level = LogLevel::kInfo;
};

// An exit code instead, if it has printed the help, the version or an error.
std::variant<Flags, int> parse_flags(int argc, char** argv, const std::string& program);

}  // namespace mcpi::server
