#include "client/cli/sweep_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "client/cli/numbers.h"
#include "client/cli/report.h"
#include "client/cli/table.h"
#include "client/cli/warnings.h"
#include "client/sweep_series.h"

namespace mcpi::cli {
namespace {

using Points = std::vector<v1::SweepPoint>;

std::string at_point(const std::string& result, const v1::SweepPoint& point) {
  return fmt::format("{} at {}", result, client::format_point(point.settings()));
}

// Each result's rows come together, since those are what the reader compares.
std::string format_points(const Points& points, const client::SweepSeries& series) {
  std::vector<std::vector<std::string>> remarks;
  for (const v1::SweepPoint& point : points) remarks.push_back(remarks_on(point.estimate()));

  std::vector<Row> table = {{"result"}};
  for (const v1::Setting& setting : points.front().settings()) table.back().push_back(setting.name());
  extend(table.back(), {"estimate", "+/-", "interval", "samples"});
  for (const client::BriefLine& line : client::in_brief(series.names)) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    for (const auto [index, k] : series.entries[line.result]) {
      const v1::EstimateResponse& run = points[index].estimate();
      Row& row = table.emplace_back(Row{run.results(k).name()});
      for (const v1::Setting& setting : points[index].settings())
        row.push_back(fmt::to_string(setting.value()));
      extend(row, result_cells(run.results(k)));
      extend(row, {format_count(run.samples()), in_brackets(remarks[index][k])});
    }
  }
  return format_table(table, table.front().size() + 1);
}

std::string format_stops(const Points& points) {
  std::vector<std::string_view> reasons;
  double seconds = 0;
  for (const v1::SweepPoint& point : points) {
    const std::string_view reason = stop_in_words(point.estimate().stop_reason());
    if (std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
    seconds += point.estimate().elapsed_seconds();
  }
  return fmt::format("{}, after {} in all", fmt::join(reasons, " or "), format_time(seconds));
}

}  // namespace

std::string format_sweep(const Points& points) {
  const client::SweepSeries series(points);
  const v1::EstimateResponse& last = points.back().estimate();
  std::vector<Row> notes;
  note_if_brief(series.names, notes);
  notes.insert(notes.end(), {{"confidence", format_confidence(last) + ", for each row on its own"},
                             {"sampler", last.sampler()},
                             {"seed", fmt::format("{}, at every point", last.seed())},
                             {"device", last.device()},
                             {"stopped", format_stops(points)}});
  for (const std::string& warning : format_warnings(points)) notes.push_back({"warning", warning});
  return format_points(points, series) + "\n" + format_table(notes, 2, "  ");
}

std::vector<std::string> format_warnings(const Points& points) {
  std::vector<v1::Warning> warnings;
  for (const v1::SweepPoint& point : points) {
    for (const v1::Warning& warning : point.estimate().warnings()) {
      v1::Warning& placed = warnings.emplace_back(warning);
      if (!warning.result().empty()) placed.set_result(at_point(warning.result(), point));
    }
  }
  return format_warnings(warnings);
}

std::vector<std::string> late_results(const Points& points) {
  std::vector<std::string> late;
  for (const v1::SweepPoint& point : points) {
    for (const std::string& name : late_results(point.estimate())) late.push_back(at_point(name, point));
  }
  return late;
}

}  // namespace mcpi::cli
