// The job that a form asks for. The command line's own parser and readers make it, so the two can't differ.
// Functions throw std::invalid_argument, whose message names the cause.
#pragma once

#include <string>
#include <vector>

#include "client/cli/sweep_grid.h"
#include "client/ui/messages.pb.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::ui {

struct Flag {
  std::string name;   // Without its dashes.
  std::string value;  // Empty for a switch.
};

struct Job {
  v1::EstimateRequest request;
  std::vector<cli::Settings> grid;  // One empty point, unless it is a sweep.
  std::vector<Flag> flags;          // Those that ask for the same, given the model's text.

  bool is_sweep() const { return !grid.front().empty(); }
};

Job read_job(const page::Form& form, v1::DeviceKind device);

page::Preview preview(const page::Upload& upload);

}  // namespace mcpi::ui
