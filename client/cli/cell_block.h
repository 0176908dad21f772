// The numbers in a rectangle of a data file's cells, be it a column, a matrix or a range.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "client/cli/csv.h"

namespace mcpi::cli {

struct CellBlock {
  CsvRows rows;
  std::size_t first_column = 0;  // From 0.
  std::size_t columns = 1;
  char separator = ',';

  // For messages.
  std::function<std::string(const CsvRow&, std::size_t column)> place;
  std::string_view way_round;      // What to do about a bad cell, other than to mend it.
  std::string_view header_advice;  // What to do about a word in the first row.
};

// Row by row, all with one decimal mark. Throws std::invalid_argument with a bad cell's place, cause and
// cure.
std::vector<double> read_cells(const CellBlock& block);

// Throws std::invalid_argument if a row's cells do not line up with those of `model`.
void check_widths(CsvRows rows, const CsvRow& model, char separator);

}  // namespace mcpi::cli
