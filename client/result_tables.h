// Which of a model's results are the cells of one table, told from names such as price[1], price[1,2],
// r[1, 2], sd(price[1]) and d(price[1])/d(w[2]).
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::client {

inline constexpr std::size_t kLongestWholeTable = 60;  // About a tall terminal.

using ResultNames = std::vector<std::string_view>;

// They point into the estimate. A histogram is shown as a whole, so its bins' names are left empty, and
// what follows passes over them.
ResultNames result_names(const v1::EstimateResponse& estimate);

struct ResultTable {
  struct Cell {
    int result;                   // Its place among the names.
    std::vector<double> indices;  // All that its name holds. None, for a result that stands alone.
  };

  std::string name;
  std::vector<Cell> cells;
};

// In the order in which they first appear. A result with no index is a table of one cell.
std::vector<ResultTable> find_tables(const ResultNames& names);

ResultTable table_of_bins(const v1::Histogram& histogram);

// The result in a table that has the widest interval.
int widest_cell(const v1::EstimateResponse& run, const ResultTable& table);

// A result, or else a gap that stands for several.
struct BriefLine {
  int result;
  std::size_t left_out = 0;
};

// The results in order, with a gap for the middle of each long table. Derivatives multiply results by params,
// so if they are still many there is one for their middle too, and likewise for Sobol' indices.
std::vector<BriefLine> in_brief(const ResultNames& names);

// Likewise, for the items of one list.
std::vector<BriefLine> list_in_brief(std::size_t size, std::size_t longest_whole = kLongestWholeTable);

}  // namespace mcpi::client
