#include "client/cli/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "client/cli/numbers.h"
#include "client/cli/table.h"
#include "client/cli/warnings.h"

namespace mcpi::cli {
namespace {

std::string format_half_width(const v1::Result& result) {
  return has_bound(result) ? format_bound(half_width(result)) : "unknown";
}

std::string format_result(const v1::Result& result) {
  return fmt::format("{} = {} +/- {}", result.name(), format_value(result.value(), half_width(result)),
                     format_half_width(result));
}

std::string format_interval(const v1::Result& result) {
  if (!has_bound(result)) return "unknown";
  const double bound = half_width(result);
  return fmt::format("{} to {}", format_value(result.lower(), bound), format_value(result.upper(), bound));
}

std::string format_results(const v1::EstimateResponse& estimate) {
  const bool gains = std::ranges::any_of(estimate.results(), &v1::Result::has_gain);
  std::vector<Row> table = {{"result", "estimate", "+/-", "interval"}};
  if (gains) table.back().emplace_back("gain");
  const std::vector<std::string> remarks = remarks_on(estimate);
  for (const client::BriefLine& line : client::in_brief(client::result_names(estimate))) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
      continue;
    }
    const v1::Result& result = estimate.results(line.result);
    Row& row = table.emplace_back(Row{result.name()});
    extend(row, result_cells(result));
    if (gains) row.push_back(result.has_gain() ? format_scaled(result.gain()) : "");
    row.push_back(in_brackets(remarks[line.result]));
  }
  return format_table(table, table.back().size());
}

void add_result_rows(const v1::EstimateResponse& estimate, const v1::Result& result, std::vector<Row>& rows) {
  rows.push_back({"interval", fmt::format("{} ({})", format_interval(result), format_confidence(estimate))});
  if (estimate.has_hits()) rows.push_back({"true error", format_bound(result.value() - std::numbers::pi)});
  if (result.has_replicate_variance()) {
    rows.push_back({"variance", format_bound(result.replicate_variance()) + " between replicates"});
  }
  if (result.has_gain()) rows.push_back({"gain", format_scaled(result.gain()) + " times plain sampling"});
}

void add_run_rows(const v1::EstimateResponse& estimate, std::vector<Row>& rows) {
  std::string samples = format_count(estimate.samples());
  if (estimate.has_hits()) samples += fmt::format(" ({} hits)", format_count(estimate.hits()));
  rows.push_back({"samples", samples});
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

double half_width(const v1::Result& result) {
  return std::max(result.value() - result.lower(), result.upper() - result.value());
}

bool has_bound(const v1::Result& result) { return result.exact() || half_width(result) > 0; }

Row result_cells(const v1::Result& result) {
  return {format_value(result.value(), half_width(result)), format_half_width(result),
          format_interval(result)};
}

std::string format_confidence(const v1::EstimateResponse& estimate) {
  return fmt::format("{:.12g}%{}", 100 * estimate.confidence(),
                     estimate.anytime() ? ", at every update at once" : "");
}

std::string kind_name(const v1::EstimateResponse& estimate) {
  return estimate.device_kind() == v1::DEVICE_KIND_GPU ? "gpu" : "cpu";
}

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

std::string format_gap(const client::BriefLine& gap) {
  return fmt::format("... {} more", format_count(gap.left_out));
}

void note_if_brief(const client::ResultNames& names, std::vector<Row>& notes) {
  if (client::in_brief(names).size() == names.size()) return;
  notes.push_back({"results", fmt::format("{}, shown in brief; --csv or --json prints them all",
                                          format_count(names.size()))});
}

// It shows a result that the run is still waiting for, if there is one.
std::string format_progress(const v1::EstimateResponse& estimate) {
  const v1::Result& shown = *std::ranges::min_element(estimate.results(), {}, &v1::Result::tolerance_met);
  return fmt::format("{:5.1f}%  {}  {} samples/s  {} left", 100 * estimate.progress(), format_result(shown),
                     format_scaled(estimate.samples_per_second()), format_time(estimate.remaining_seconds()));
}

std::string format_report(const v1::EstimateResponse& estimate) {
  std::string head;
  std::vector<Row> rows;
  if (estimate.results_size() == 1) {
    const v1::Result& result = estimate.results(0);
    const std::string remarks = in_brackets(remarks_on(estimate).front());
    head = format_result(result) + (remarks.empty() ? "" : "  " + remarks);
    add_result_rows(estimate, result, rows);
  } else {
    head = format_results(estimate);
    note_if_brief(client::result_names(estimate), rows);
    rows.push_back({"confidence", format_confidence(estimate) + ", for each result on its own"});
  }
  add_run_rows(estimate, rows);
  for (const std::string& warning : format_warnings(estimate)) rows.push_back({"warning", warning});
  return head + "\n" + format_table(rows, 2, "  ");
}

}  // namespace mcpi::cli
