#include "client/cli/comparison_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "client/cli/adaptation.h"
#include "client/cli/bars.h"
#include "client/cli/methods.h"
#include "client/cli/numbers.h"
#include "client/cli/report.h"
#include "client/cli/result_text.h"
#include "client/cli/table.h"
#include "client/cli/warnings.h"

namespace mcpi::cli {
namespace {

using Runs = std::vector<v1::EstimateResponse>;

std::string forecast_heading(const v1::EstimateRequest& request) {
  std::vector<std::string> goals;
  if (request.has_forecast_tolerance()) goals.push_back(fmt::format("{:g}", request.forecast_tolerance()));
  if (request.has_forecast_relative_tolerance()) {
    goals.push_back(fmt::format("{:g}%", 100 * request.forecast_relative_tolerance()));
  }
  return fmt::format("time to {}", fmt::join(goals, " or "));
}

Row estimate_cells(const v1::Result& result) {
  return {format_estimate(result), has_bound(result) ? fmt::format("{:.1e}", half_width(result)) : "unknown"};
}

// A row for each run, with its result if there is only one.
std::string format_runs(const Runs& runs, const v1::EstimateRequest& request) {
  const bool one_result = has_one_result(runs.front());
  const bool weighted = runs.front().has_effective_samples();
  const bool pi = runs.front().has_hits();
  std::vector<Row> table = {{"sampler", "device", "samples"}};
  if (weighted) table.back().emplace_back("effective");
  if (one_result) extend(table.back(), {"estimate", "bound"});
  if (pi) table.back().emplace_back("true error");
  extend(table.back(), {"time", "samples/s", forecast_heading(request)});

  for (const v1::EstimateResponse& run : runs) {
    Row& row = table.emplace_back(Row{run.sampler(), kind_name(run), format_count(run.samples())});
    if (weighted) row.push_back(format_effective_samples(run));
    if (one_result) extend(row, estimate_cells(run.results(0)));
    if (pi) row.push_back(fmt::format("{:.1e}", run.results(0).value() - std::numbers::pi));
    extend(row, {format_time(run.elapsed_seconds()), format_scaled(run.samples_per_second()),
                 run.has_forecast_seconds() ? format_time(run.forecast_seconds()) : "unknown"});
    if (one_result) row.push_back(in_brackets(remarks_on(run).front()));
  }
  return format_table(table, 2);
}

// Each result's rows come together, since those are what the reader compares.
std::string format_results_by_sampler(const Runs& runs) {
  std::vector<Row> table = {{"result", "sampler", "device", "estimate", "bound"}};
  std::vector<std::vector<std::string>> remarks(runs.size());
  std::ranges::transform(runs, remarks.begin(), remarks_on);
  std::vector<std::vector<std::string>> methods(runs.size());
  std::ranges::transform(runs, methods.begin(), methods_of);
  const bool derived = !runs.front().derivatives().empty();
  if (derived) table.back().emplace_back("method");
  for (const client::BriefLine& line : client::in_brief(client::result_names(runs.front()))) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const v1::Result& result = runs[i].results(line.result);
      Row& row = table.emplace_back(Row{result.name(), runs[i].sampler(), kind_name(runs[i])});
      extend(row, estimate_cells(result));
      if (derived) row.push_back(methods[i][line.result]);
      row.push_back(in_brackets(remarks[i][line.result]));
    }
  }
  return format_section(table, derived ? table.front().size() + 1 : 3);
}

std::string format_outlines_by_sampler(const Runs& runs) {
  std::vector<Row> table = {{"histogram", "sampler", "device"}};
  extend(table.back(), outline_headings());
  for (const client::BriefLine& line : client::list_in_brief(runs.front().histograms_size())) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    for (const v1::EstimateResponse& run : runs) {
      const v1::Histogram& histogram = run.histograms(line.result);
      table.push_back({histogram.name(), run.sampler(), kind_name(run)});
      extend(table.back(), outline_cells(run, histogram));
    }
  }
  return format_section(table, table.front().size());
}

std::string format_notes(const Runs& runs, const std::vector<std::string>& skipped) {
  std::vector<Row> notes = {{"seed", fmt::to_string(runs.front().seed())},
                            {"bound", fmt::format("{:.12g}% confidence", 100 * runs.front().confidence())}};
  note_if_brief(client::result_names(runs.front()), notes);
  if (!runs.front().histograms().empty()) notes.push_back(note_on_outlines());
  const auto note = [&](const Row& row) {
    if (std::ranges::find(notes, row) == notes.end()) notes.push_back(row);
  };
  for (const v1::EstimateResponse& run : runs) note({kind_name(run), run.device()});
  for (const Row& row : notes_on_methods(runs_in(runs))) note(row);
  for (const Row& row : notes_on_adaptations(runs_in(runs))) note(row);
  for (const std::string& reason : skipped) note({"skipped", reason});
  for (const std::string& warning : format_warnings(runs)) notes.push_back({"warning", warning});
  return format_table(notes, 2);
}

}  // namespace

std::vector<std::string> format_warnings(const Runs& runs) {
  std::vector<std::string> lines;
  for (const v1::EstimateResponse& run : runs) {
    std::vector<std::string> warnings = format_warnings(run);
    if (run.stop_reason() == v1::STOP_REASON_SERVER_CAP)
      warnings.emplace_back("the server's cap ended the run early");
    for (const std::string& warning : warnings) {
      std::string line = run.sampler() + ": " + warning;
      if (std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
    }
  }
  return lines;
}

std::string format_comparison(const Runs& runs, const v1::EstimateRequest& request,
                              const std::vector<std::string>& skipped) {
  const std::string results = has_one_result(runs.front()) ? "" : format_results_by_sampler(runs);
  return results + format_outlines_by_sampler(runs) + format_runs(runs, request) + "\n" +
         format_notes(runs, skipped);
}

}  // namespace mcpi::cli
