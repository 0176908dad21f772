// `mcpi-client ui`. docs/ui.md describes it.
#pragma once

#include <stop_token>

#include "client/cli/command_line.h"

namespace mcpi::ui {

// Serves the page until it is stopped. Returns the exit code, or throws.
int run_ui(const cli::CommandLine& line, const std::stop_token& stop);

}  // namespace mcpi::ui
