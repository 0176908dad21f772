// The tables that the --data flags ask for.
#pragma once

#include <string>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::cli {

// Each word is NAME=FILE, NAME=FILE:COLUMN, NAME=FILE:RANGE or FILE. The model has its text already. Says on
// stderr what it read, and throws std::invalid_argument, whose message names the cause.
void add_data(const std::vector<std::string>& words, v1::Model& model);

}  // namespace mcpi::cli
