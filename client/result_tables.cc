#include "client/result_tables.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <cmath>
#include <map>
#include <utility>

namespace mcpi::client {
namespace {

constexpr std::size_t kLongestWholeTable = 60;  // About a tall terminal.
constexpr std::size_t kCellsAtEachEnd = 5;

// The table's name and the cell's indices.
std::pair<std::string, std::vector<double>> split_result_name(std::string_view name) {
  const std::size_t open = name.rfind('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return {std::string(name), {}};
  const std::string inside(name.substr(open + 1, name.size() - open - 2));
  std::vector<double> indices;
  for (const absl::string_view text : absl::StrSplit(inside, ',')) {
    double& index = indices.emplace_back();
    if (!absl::SimpleAtod(text, &index) || !std::isfinite(index)) return {std::string(name), {}};
  }
  return {std::string(name.substr(0, open)), indices};
}

}  // namespace

ResultNames result_names(const v1::EstimateResponse& estimate) {
  ResultNames names;
  for (const v1::Result& result : estimate.results()) names.emplace_back(result.name());
  return names;
}

std::vector<ResultTable> find_tables(const ResultNames& names) {
  std::vector<ResultTable> tables;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places;  // By name and count of indices.
  for (int k = 0; k < std::ssize(names); ++k) {
    auto [name, indices] = split_result_name(names[k]);
    const auto [place, is_new] = places.try_emplace({name, indices.size()}, tables.size());
    if (is_new) tables.push_back({name});
    tables[place->second].cells.push_back({k, std::move(indices)});
  }
  return tables;
}

std::vector<BriefLine> in_brief(const ResultNames& names) {
  std::map<int, std::size_t> left_out;
  for (const ResultTable& table : find_tables(names)) {
    const std::size_t size = table.cells.size();
    for (std::size_t i = 0; i < size; ++i) {
      if (size <= kLongestWholeTable || i < kCellsAtEachEnd || i >= size - kCellsAtEachEnd) {
        left_out[table.cells[i].result] = 0;
      } else {
        ++left_out[table.cells[kCellsAtEachEnd].result];
      }
    }
  }
  std::vector<BriefLine> lines;
  lines.reserve(left_out.size());
  for (const auto& [result, count] : left_out) lines.push_back({result, count});
  return lines;
}

}  // namespace mcpi::client
