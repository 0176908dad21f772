// A job as a Python program.
#pragma once

#include <string>

#include "client/ui/job.h"

namespace mcpi::ui {

// It holds the data's values, since Python's readers are not ours. With no server, it names none.
std::string as_python(const Job& job, const std::string& server);

}  // namespace mcpi::ui
