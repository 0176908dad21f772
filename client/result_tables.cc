#include "client/result_tables.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "client/histogram.h"

namespace mcpi::client {
namespace {

constexpr std::size_t kLongestWholeTable = 60;  // About a tall terminal.
constexpr std::size_t kCellsAtEachEnd = 5;

// What may follow a cell's indices: nothing, or the rest of a statistic such as quantile(price[1], 0.05).
bool may_follow_indices(std::string_view rest) {
  return rest.empty() || (rest.ends_with(')') && rest.find('(') == std::string_view::npos);
}

// The table's name and the cell's indices.
std::pair<std::string, std::vector<double>> split_result_name(std::string_view name) {
  const std::size_t open = name.rfind('[');
  const std::size_t close = name.find(']', open);
  if (close == std::string_view::npos || !may_follow_indices(name.substr(close + 1))) {
    return {std::string(name), {}};
  }
  const std::string inside(name.substr(open + 1, close - open - 1));
  std::vector<double> indices;
  for (const absl::string_view text : absl::StrSplit(inside, ',')) {
    double& index = indices.emplace_back();
    if (!absl::SimpleAtod(text, &index) || !std::isfinite(index)) return {std::string(name), {}};
  }
  return {std::string(name.substr(0, open)).append(name.substr(close + 1)), indices};
}

}  // namespace

ResultNames result_names(const v1::EstimateResponse& estimate) {
  ResultNames names;
  for (const v1::Result& result : estimate.results()) names.emplace_back(result.name());
  for (const v1::Histogram& histogram : estimate.histograms()) {
    std::fill_n(names.begin() + histogram.first_result(), bin_count(histogram), "");
  }
  return names;
}

std::vector<ResultTable> find_tables(const ResultNames& names) {
  std::vector<ResultTable> tables;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places;  // By name and count of indices.
  for (int k = 0; k < std::ssize(names); ++k) {
    if (names[k].empty()) continue;
    auto [name, indices] = split_result_name(names[k]);
    const auto [place, is_new] = places.try_emplace({name, indices.size()}, tables.size());
    if (is_new) tables.push_back({name});
    tables[place->second].cells.push_back({k, std::move(indices)});
  }
  return tables;
}

ResultTable table_of_bins(const v1::Histogram& histogram) {
  ResultTable table{histogram.name()};
  for (int bin = 0; bin < bin_count(histogram); ++bin) {
    table.cells.push_back({bin_place(histogram, bin), {bin + 1.0}});
  }
  return table;
}

int widest_cell(const v1::EstimateResponse& run, const ResultTable& table) {
  const auto width = [&](const ResultTable::Cell& cell) {
    return run.results(cell.result).upper() - run.results(cell.result).lower();
  };
  return std::ranges::max_element(table.cells, {}, width)->result;
}

std::vector<BriefLine> in_brief(const ResultNames& names) {
  std::vector<BriefLine> lines;
  for (const ResultTable& table : find_tables(names)) {
    for (const auto [cell, left_out] : list_in_brief(table.cells.size())) {
      lines.push_back({table.cells[cell].result, left_out});
    }
  }
  std::ranges::sort(lines, {}, &BriefLine::result);
  return lines;
}

std::vector<BriefLine> list_in_brief(std::size_t size) {
  std::vector<BriefLine> lines;
  for (std::size_t i = 0; i < size; i += std::max<std::size_t>(lines.back().left_out, 1)) {
    const bool gap = size > kLongestWholeTable && i == kCellsAtEachEnd;
    lines.push_back({static_cast<int>(i), gap ? size - 2 * kCellsAtEachEnd : 0});
  }
  return lines;
}

}  // namespace mcpi::client
