// The column of numbers that --data takes from a CSV file. docs/models.md states the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mcpi::cli {

// `column` is a name in the header, a position from 1, or empty if there is only one. It never guesses: for a
// bad cell, or a file that can be read in two ways, it throws std::invalid_argument with the place and cause.
std::vector<double> read_column(std::string_view csv, const std::string& column);

}  // namespace mcpi::cli
