#include "client/plot/picture.h"

#include <fmt/format.h>

#include <algorithm>

namespace mcpi::plot {

std::vector<client::ResultTable> chart_subjects(const client::ResultNames& names, std::size_t least_cells) {
  constexpr std::size_t kShortestCurve = 5;
  std::vector<client::ResultTable> subjects;
  for (client::ResultTable& table : client::find_tables(names)) {
    if (table.cells.size() >= std::max(kShortestCurve, least_cells)) {
      subjects.push_back(std::move(table));
      continue;
    }
    for (const auto& cell : table.cells) subjects.push_back({std::string(names[cell.result]), {cell}});
  }
  std::ranges::sort(subjects, {}, [](const client::ResultTable& each) { return each.cells.front().result; });
  return subjects;
}

Chart chart_among(std::size_t count, const std::string& title, const std::string& name, Axis x, Axis y) {
  if (count == 1) return {title, std::move(x), std::move(y), 620, 410};
  return {name, std::move(x), std::move(y), 340, 240};
}

Picture picture_of(std::size_t count, std::string title, const std::function<Chart(std::size_t)>& draw) {
  constexpr std::size_t kMostCharts = 256;
  const std::size_t drawn = std::min(count, kMostCharts);
  std::vector<Chart> charts;
  charts.reserve(drawn);
  for (std::size_t i = 0; i < drawn; ++i) charts.push_back(draw(i));
  if (drawn < count) title += fmt::format(" (the first {} of {} charts)", drawn, count);
  return {std::move(title), std::move(charts)};
}

}  // namespace mcpi::plot
