// The column of numbers that --data takes from a file. docs/data.md states the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mcpi::cli {

struct DataColumn {
  std::vector<double> values;  // Never empty.
  std::string account;         // How many they are, their column and rows, and the first and last.
  std::string doubt;           // Another way to read the file, if one is plausible, and how to ask for it.
};

// `text` is UTF-8. `column` is a name in the header, a position from 1, or empty if there is only one. For a
// bad cell, or a file with no likeliest reading, it throws std::invalid_argument with the place, cause and
// cure.
DataColumn read_column(std::string_view text, const std::string& column);

}  // namespace mcpi::cli
