// How messages about a data file are raised, and how they show its contents.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/cli/csv.h"

namespace mcpi::cli {

template <class... Args>
[[noreturn]] void refuse_data(fmt::format_string<Args...> format, Args&&... args) {
  throw std::invalid_argument(fmt::format(format, std::forward<Args>(args)...));
}

// Short, and with nothing that a terminal would obey.
inline std::string quoted_cell(std::string_view cell) {
  constexpr std::size_t kShown = 40;
  return fmt::format("{:?}{}", cell.substr(0, kShown), cell.size() > kShown ? "..." : "");
}

inline std::string quoted_cells(const CsvRow& row) {
  constexpr std::size_t kShown = 12;
  std::vector<std::string> cells(std::min(row.width(), kShown));
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = quoted_cell(row.cell(i));
  return fmt::format("{}{}", fmt::join(cells, ", "), row.width() > kShown ? ", ..." : "");
}

}  // namespace mcpi::cli
