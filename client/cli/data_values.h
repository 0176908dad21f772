// What --data takes from a file.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace mcpi::cli {

struct DataValues {
  std::vector<double> values;  // Row by row. Never empty.
  std::size_t columns = 1;
  std::string account;  // How many they are, where they lie, and the first and last.
  std::string doubt;    // Another way to read the file, if one is plausible, and how to ask for it.
};

}  // namespace mcpi::cli
