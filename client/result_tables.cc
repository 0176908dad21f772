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

constexpr std::size_t kCellsAtEachEnd = 5;

// The table's name and the cell's indices. So d(price[3])/d(w[2]) is a cell of the matrix d(price)/d(w).
std::pair<std::string, std::vector<double>> split_result_name(std::string_view name) {
  std::string table;
  std::vector<double> indices;
  std::string_view rest = name;
  for (std::size_t open = rest.find('['); open != std::string_view::npos; open = rest.find('[')) {
    const std::size_t close = rest.find(']', open);
    if (close == std::string_view::npos) return {std::string(name), {}};
    const std::string inside(rest.substr(open + 1, close - open - 1));
    for (const absl::string_view text : absl::StrSplit(inside, ',')) {
      double& index = indices.emplace_back();
      if (!absl::SimpleAtod(text, &index) || !std::isfinite(index)) return {std::string(name), {}};
    }
    table += rest.substr(0, open);
    rest.remove_prefix(close + 1);
  }
  return {table.append(rest), indices};
}

// No name of the model's own has a round bracket.
bool names_a_derivative(std::string_view name) { return name.starts_with("d(") || name.starts_with("d2("); }
bool names_an_index(std::string_view name) {
  return name.starts_with("first(") || name.starts_with("total(");
}

// Puts one gap for the middle of the lines of a kind, which come together, if they are many.
void shorten_kind(std::vector<BriefLine>& lines, const ResultNames& names,
                  bool (*is_kind)(std::string_view)) {
  constexpr int kLinesAtEachEnd = 20;
  const auto has_kind = [&](const BriefLine& line) { return is_kind(names[line.result]); };
  const auto begin = std::ranges::find_if(lines, has_kind);
  const auto end = std::find_if_not(begin, lines.end(), has_kind);
  if (std::cmp_less_equal(end - begin, kLongestWholeTable)) return;
  const std::ranges::subrange middle(begin + kLinesAtEachEnd, end - kLinesAtEachEnd);
  std::size_t left_out = 0;
  for (const BriefLine& line : middle) left_out += std::max<std::size_t>(line.left_out, 1);
  middle.front().left_out = left_out;
  lines.erase(middle.begin() + 1, middle.end());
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
  for (const auto is_kind : {names_a_derivative, names_an_index}) shorten_kind(lines, names, is_kind);
  return lines;
}

std::vector<BriefLine> list_in_brief(std::size_t size, std::size_t longest_whole) {
  std::vector<BriefLine> lines;
  for (std::size_t i = 0; i < size; i += std::max<std::size_t>(lines.back().left_out, 1)) {
    const bool gap = size > longest_whole && i == kCellsAtEachEnd;
    lines.push_back({static_cast<int>(i), gap ? size - 2 * kCellsAtEachEnd : 0});
  }
  return lines;
}

}  // namespace mcpi::client
