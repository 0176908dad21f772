#include "client/cli/sweep_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "client/cli/adaptation.h"
#include "client/cli/bars.h"
#include "client/cli/methods.h"
#include "client/cli/numbers.h"
#include "client/cli/ranking_table.h"
#include "client/cli/report.h"
#include "client/cli/result_text.h"
#include "client/cli/table.h"
#include "client/cli/warnings.h"
#include "client/sweep_series.h"

namespace mcpi::cli {
namespace {

using Points = std::vector<v1::SweepPoint>;

std::string at_point(const std::string& result, const v1::SweepPoint& point) {
  return fmt::format("{} at {}", result, client::format_point(point.settings()));
}

Row with_swept_names(const std::string& first, const Points& points) {
  Row row = {first};
  for (const v1::Setting& setting : points.front().settings()) row.push_back(setting.name());
  return row;
}

Row with_swept_values(const std::string& first, const v1::SweepPoint& point) {
  Row row = {first};
  for (const v1::Setting& setting : point.settings()) row.push_back(fmt::to_string(setting.value()));
  return row;
}

std::string format_outlines_by_point(const Points& points) {
  const auto series = client::SweepSeries::of_histograms(points);
  std::vector<Row> table = {with_swept_names("histogram", points)};
  extend(table.back(), outline_headings());
  for (const client::BriefLine& line : client::list_in_brief(series.names.size())) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    for (const auto [index, k] : series.entries[line.result]) {
      const v1::EstimateResponse& run = points[index].estimate();
      table.push_back(with_swept_values(run.histograms(k).name(), points[index]));
      extend(table.back(), outline_cells(run, run.histograms(k)));
    }
  }
  return format_section(table, table.front().size());
}

std::string format_rankings_by_point(const Points& points) {
  const auto series = client::SweepSeries::of_rankings(points);
  std::vector<std::vector<client::Ranking>> rankings;
  for (const v1::SweepPoint& point : points) rankings.push_back(client::rankings_of(point.estimate()));
  std::vector<Row> table = {with_swept_names("result", points)};
  table.back().emplace_back("inputs, by total index");
  for (const client::BriefLine& line : client::list_in_brief(series.names.size())) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    for (const auto [index, k] : series.entries[line.result]) {
      table.push_back(with_swept_values(std::string(series.names[line.result]), points[index]));
      table.back().push_back(outline_ranking(points[index].estimate(), rankings[index][k]));
    }
  }
  return format_section(table, table.front().size());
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

// Each result's rows come together, since those are what the reader compares.
std::vector<Row> sweep_rows(const Points& points) {
  const auto series = client::SweepSeries::of_results(points);
  std::vector<std::vector<std::string>> remarks;
  std::vector<std::vector<std::string>> methods;
  for (const v1::SweepPoint& point : points) {
    remarks.push_back(remarks_on(point.estimate()));
    methods.push_back(methods_of(point.estimate()));
  }
  const bool derived = !points.front().estimate().derivatives().empty();
  const bool weighted = points.front().estimate().has_effective_samples();

  std::vector<Row> table = {with_swept_names("result", points)};
  extend(table.back(), {"estimate", "+/-", "interval", "samples"});
  if (weighted) table.back().emplace_back("effective");
  if (derived) table.back().emplace_back("method");
  for (const client::BriefLine& line : client::in_brief(series.names)) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    for (const auto [index, k] : series.entries[line.result]) {
      const v1::EstimateResponse& run = points[index].estimate();
      Row& row = table.emplace_back(with_swept_values(run.results(k).name(), points[index]));
      extend(row, result_cells(run.results(k)));
      row.push_back(format_count(run.samples()));
      if (weighted) row.push_back(format_effective_samples(run));
      if (derived) row.push_back(methods[index][k]);
      row.push_back(in_brackets(remarks[index][k]));
    }
  }
  return table;
}

std::vector<Row> notes_on_sweep(const Points& points) {
  const auto series = client::SweepSeries::of_results(points);
  const v1::EstimateResponse& last = points.back().estimate();
  std::vector<Row> notes;
  note_if_brief(series.names, notes);
  if (!last.histograms().empty()) notes.push_back(note_on_outlines());
  for (const Row& note : notes_on_methods(runs_in(points))) notes.push_back(note);
  notes.insert(notes.end(), {{"confidence", format_confidence(last) + ", for each row on its own"},
                             {"sampler", last.sampler()},
                             {"seed", fmt::format("{}, at every point", last.seed())},
                             {"device", last.device()},
                             {"stopped", format_stops(points)}});
  for (const Row& note : notes_on_adaptations(runs_in(points))) notes.push_back(note);
  return notes;
}

std::string format_sweep(const Points& points) {
  const std::vector<Row> table = sweep_rows(points);
  std::vector<Row> notes = notes_on_sweep(points);
  for (const std::string& warning : format_warnings(points)) notes.push_back({"warning", warning});
  return format_section(table, table.front().size() + 1) + format_rankings_by_point(points) +
         format_outlines_by_point(points) + format_table(notes, 2, "  ");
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
