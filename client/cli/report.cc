#include "client/cli/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "client/cli/numbers.h"
#include "client/cli/table.h"

namespace mcpi::cli {
namespace {

std::string format_result(const v1::Result& result) {
  const double bound = half_width(result);
  return fmt::format("{} = {} +/- {}", result.name(), format_value(result.value(), bound),
                     format_bound(bound));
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

void add_result_rows(const v1::EstimateResponse& estimate, const v1::Result& result, std::vector<Row>& rows) {
  const double bound = half_width(result);
  rows.push_back({"interval", fmt::format("{} to {} ({:.12g}%{})", format_value(result.lower(), bound),
                                          format_value(result.upper(), bound), 100 * estimate.confidence(),
                                          estimate.anytime() ? ", at every update at once" : "")});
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

std::string format_progress(const v1::EstimateResponse& estimate) {
  return fmt::format("{:5.1f}%  {}  {} samples/s  {} left", 100 * estimate.progress(),
                     format_result(estimate.results(0)), format_scaled(estimate.samples_per_second()),
                     format_time(estimate.remaining_seconds()));
}

std::string format_report(const v1::EstimateResponse& estimate) {
  const v1::Result& result = estimate.results(0);
  std::vector<Row> rows;
  add_result_rows(estimate, result, rows);
  add_run_rows(estimate, rows);
  for (const v1::Warning& warning : estimate.warnings()) rows.push_back({"warning", warning.message()});
  return format_result(result) + "\n" + format_table(rows, 2, "  ");
}

}  // namespace mcpi::cli
