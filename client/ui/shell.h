// A job as a command for bash or zsh.
#pragma once

#include <string>

#include "client/ui/job.h"

namespace mcpi::ui {

// With no server, it runs embedded.
std::string as_command(const Job& job, const std::string& server);

}  // namespace mcpi::ui
