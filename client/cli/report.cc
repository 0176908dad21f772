#include "client/cli/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/cli/adaptation.h"
#include "client/cli/bars.h"
#include "client/cli/methods.h"
#include "client/cli/numbers.h"
#include "client/cli/ranking_table.h"
#include "client/cli/result_text.h"
#include "client/cli/table.h"
#include "client/cli/warnings.h"

namespace mcpi::cli {
namespace {

// More would scroll the other results out of reach, so each takes one line instead.
constexpr int kMostHistogramsInFull = 8;

std::string format_histograms(const v1::EstimateResponse& estimate) {
  if (estimate.histograms_size() <= kMostHistogramsInFull) {
    std::string text;
    for (const v1::Histogram& histogram : estimate.histograms())
      text += format_bars(estimate, histogram) + "\n";
    return text;
  }
  std::vector<Row> table = {{"histogram"}};
  extend(table.back(), outline_headings());
  for (const client::BriefLine& line : client::list_in_brief(estimate.histograms_size())) {
    const v1::Histogram& histogram = estimate.histograms(line.result);
    table.push_back({line.left_out > 0 ? format_gap(line) : histogram.name()});
    if (line.left_out == 0) extend(table.back(), outline_cells(estimate, histogram));
  }
  return format_section(table, table.front().size());
}

void add_result_rows(const v1::EstimateResponse& estimate, const v1::Result& result, std::vector<Row>& rows) {
  rows.push_back({"interval", fmt::format("{} ({})", format_interval(result), format_confidence(estimate))});
  if (estimate.has_hits()) rows.push_back({"true error", format_bound(result.value() - std::numbers::pi)});
  if (result.has_replicate_variance()) {
    rows.push_back({"variance", format_bound(result.replicate_variance()) + " between replicates"});
  }
  if (result.has_gain() && !estimate.has_adaptation())
    rows.push_back({"gain", format_scaled(result.gain()) + " times plain sampling"});
}

void add_count_rows(const v1::EstimateResponse& estimate, std::vector<Row>& rows) {
  std::string samples = format_count(estimate.samples());
  if (estimate.has_hits()) samples += fmt::format(" ({} hits)", format_count(estimate.hits()));
  if (estimate.has_pilot() && !estimate.has_adaptation()) {
    samples += fmt::format(", after a pilot of {}", format_count(estimate.pilot().samples()));
  }
  rows.push_back({"samples", samples});
  if (estimate.has_effective_samples()) {
    rows.push_back({"effective", format_effective_samples(estimate) + " samples of equal weight"});
  }
}

void add_adaptation_rows(const v1::EstimateResponse& estimate, std::vector<Row>& rows) {
  if (!estimate.has_adaptation()) return;
  rows.push_back({"adapted", format_adaptation(estimate.adaptation())});
  rows.push_back({"pilot", format_pilot_cost(estimate.pilot())});
}

void add_run_rows(const v1::EstimateResponse& estimate, std::vector<Row>& rows) {
  if (!estimate.has_hits()) rows.push_back({"dimensions", format_count(estimate.dimensions())});
  std::string sampler = estimate.sampler();
  if (estimate.has_replicates()) {
    sampler += fmt::format(", {} replicates of {} points", format_count(estimate.replicates()),
                           format_count(estimate.points()));
  }
  rows.push_back({"sampler", sampler});
  rows.push_back({"seed", fmt::to_string(estimate.seed())});
  rows.push_back({"device", estimate.device()});
  rows.push_back({"rate", format_scaled(estimate.samples_per_second()) + " samples/s"});
  rows.push_back({"stopped", fmt::format("{}, after {}", stop_in_words(estimate.stop_reason()),
                                         format_time(estimate.elapsed_seconds()))});
}

}  // namespace

bool has_one_result(const v1::EstimateResponse& estimate) {
  return estimate.results_size() == 1 && estimate.histograms().empty();
}

std::string format_confidence(const v1::EstimateResponse& estimate) {
  return fmt::format("{:.12g}%{}", 100 * estimate.confidence(),
                     estimate.anytime() ? ", at every update at once" : "");
}

std::string kind_name(v1::DeviceKind kind) {
  if (kind == v1::DEVICE_KIND_OPENCL) return "opencl";
  return kind == v1::DEVICE_KIND_GPU ? "gpu" : "cpu";
}

std::string kind_name(const v1::EstimateResponse& estimate) { return kind_name(estimate.device_kind()); }

std::string_view stop_in_words(v1::StopReason reason) {
  switch (reason) {
    case v1::STOP_REASON_SAMPLES: return "at the count of samples";
    case v1::STOP_REASON_TOLERANCE: return "at the tolerance";
    case v1::STOP_REASON_TIME: return "at the time limit";
    case v1::STOP_REASON_SERVER_CAP: return "at the server's cap";
    case v1::STOP_REASON_CANCELLED: return "by an interrupt";
    default: return "before the end";
  }
}

std::string format_effective_samples(const v1::EstimateResponse& estimate) {
  if (!estimate.has_effective_samples()) return "";
  const double count = estimate.effective_samples();
  return count >= 10 ? format_count(std::llround(count)) : fmt::format("{:.1f}", count);
}

std::string format_gap(const client::BriefLine& gap) {
  return fmt::format("... {} more", format_count(gap.left_out));
}

void note_if_brief(const client::ResultNames& names, std::vector<Row>& notes) {
  const auto is_gap = [](const client::BriefLine& line) { return line.left_out > 0; };
  if (std::ranges::none_of(client::in_brief(names), is_gap)) return;
  notes.push_back({"results", fmt::format("{}, shown in brief; --csv or --json prints them all",
                                          format_count(names.size()))});
}

Row note_on_outlines() { return {"histograms", "shown in outline; --csv or --json prints their bins"}; }

// It shows a result that the run is still waiting for, if there is one.
std::string format_progress(const v1::EstimateResponse& estimate) {
  if (estimate.results().empty()) {
    return fmt::format("pilot: {} samples so far", format_count(estimate.pilot().samples()));
  }
  const auto late = std::ranges::find_if(estimate.results(), missed_tolerance);
  const v1::Result& shown = late != estimate.results().end() ? *late : estimate.results(0);
  return fmt::format("{:5.1f}%  {}  {} samples/s  {} left", 100 * estimate.progress(), format_result(shown),
                     format_scaled(estimate.samples_per_second()), format_time(estimate.remaining_seconds()));
}

std::vector<Row> result_rows(const v1::EstimateResponse& estimate) {
  const bool gains = std::ranges::any_of(estimate.results(), &v1::Result::has_gain);
  std::vector<Row> table = {{"result", "estimate", "+/-", "interval"}};
  if (gains) table.back().emplace_back("gain");
  const bool derived = !estimate.derivatives().empty();
  if (derived) table.back().emplace_back("method");
  const std::vector<std::string> methods = methods_of(estimate);
  const std::vector<std::string> remarks = remarks_on(estimate);
  for (const client::BriefLine& line : client::in_brief(client::names_beside_rankings(estimate))) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    const v1::Result& result = estimate.results(line.result);
    Row& row = table.emplace_back(Row{result.name()});
    extend(row, result_cells(result));
    if (gains) row.push_back(result.has_gain() ? format_scaled(result.gain()) : "");
    if (derived) row.push_back(methods[line.result]);
    row.push_back(in_brackets(remarks[line.result]));
  }
  return table;
}

std::vector<Row> notes_on_run(const v1::EstimateResponse& estimate) {
  std::vector<Row> rows;
  add_count_rows(estimate, rows);
  add_adaptation_rows(estimate, rows);
  add_run_rows(estimate, rows);
  return rows;
}

std::string format_report(const v1::EstimateResponse& estimate) {
  std::string head;
  std::vector<Row> rows;
  if (has_one_result(estimate)) {
    const v1::Result& result = estimate.results(0);
    const std::string remarks = in_brackets(remarks_on(estimate).front());
    head = format_result(result) + (remarks.empty() ? "" : "  " + remarks) + "\n";
    add_result_rows(estimate, result, rows);
  } else {
    const std::vector<Row> table = result_rows(estimate);
    head =
        format_section(table, table.back().size()) + format_rankings(estimate) + format_histograms(estimate);
    note_if_brief(client::names_beside_rankings(estimate), rows);
    note_on_rankings(estimate, rows);
    for (const Row& note : notes_on_methods({&estimate})) rows.push_back(note);
    if (estimate.histograms_size() > kMostHistogramsInFull) rows.push_back(note_on_outlines());
    rows.push_back({"confidence", format_confidence(estimate) + ", for each result on its own"});
  }
  for (const Row& note : notes_on_run(estimate)) rows.push_back(note);
  for (const std::string& warning : format_warnings(estimate)) rows.push_back({"warning", warning});
  return head + format_table(rows, 2, "  ");
}

}  // namespace mcpi::cli
