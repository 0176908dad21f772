// The totals, means and the like that people put under a spreadsheet's column. Each would count as a value.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "client/cli/csv.h"

namespace mcpi::cli {

// A row that sums up the others, or null. `values` holds each row's number in `column`.
const CsvRow* find_summary_row(CsvRows rows, std::span<const double> values, std::size_t column);

// Whether `label` names a statistic, and `value` is that statistic of the others.
bool is_summary(std::string_view label, double value, std::span<const double> others);

}  // namespace mcpi::cli
