#include "client/cli/result_csv.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "client/cli/report.h"
#include "client/cli/terminal.h"
#include "client/cli/warnings.h"

namespace mcpi::cli {
namespace {

constexpr std::array<std::string_view, 8> kResultColumns = {
    "result", "estimate", "standard_error", "lower", "upper", "confidence", "samples", "remarks"};

// A spreadsheet has no infinity, and would take -inf for a formula.
std::string csv_number(double number, bool known = true) {
  return known && std::isfinite(number) ? fmt::to_string(number) : "";
}

std::string csv_line(Row before, const Row& middle, const Row& after) {
  extend(before, middle);
  extend(before, after);
  return fmt::format("{}\n", fmt::join(before, ","));
}

std::string csv_header(const Row& before, const Row& after) {
  return csv_line(before, {kResultColumns.begin(), kResultColumns.end()}, after);
}

// `before` and `after` are the cells that all of the run's rows share.
std::string csv_results(const Row& before, const v1::EstimateResponse& run, const Row& after) {
  const std::vector<std::string> remarks = remarks_on(run);
  std::string text;
  for (int k = 0; const v1::Result& result : run.results()) {
    const bool bounded = has_bound(result);
    text += csv_line(
        before,
        {csv_text(result.name()), csv_number(result.value()), csv_number(result.standard_error(), bounded),
         csv_number(result.lower(), bounded), csv_number(result.upper(), bounded),
         csv_number(run.confidence()), fmt::to_string(run.samples()), csv_text(remarks[k++])},
        after);
  }
  return text;
}

}  // namespace

std::string csv_text(const std::string& text) {
  std::string inert = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
  if (inert.find_first_of(",;\"\t\r\n") == std::string::npos) return inert;
  return '"' + absl::StrReplaceAll(inert, {{"\"", "\"\""}}) + '"';
}

std::string format_csv(const v1::EstimateResponse& run) {
  return csv_header({}, {}) + csv_results({}, run, {});
}

std::string format_sweep_csv(const std::vector<v1::SweepPoint>& points) {
  Row names;
  for (const v1::Setting& setting : points.front().settings()) {
    const bool taken = std::ranges::count(kResultColumns, setting.name()) > 0;
    names.push_back(csv_text(taken ? "param " + setting.name() : setting.name()));
  }
  std::string text = csv_header(names, {});
  for (const v1::SweepPoint& point : points) {
    Row values;
    for (const v1::Setting& setting : point.settings()) values.push_back(csv_number(setting.value()));
    text += csv_results(values, point.estimate(), {});
  }
  return text;
}

std::string format_comparison_csv(const std::vector<v1::EstimateResponse>& runs) {
  std::string text = csv_header({"sampler", "device"}, {"seconds", "samples_per_second", "forecast_seconds"});
  for (const v1::EstimateResponse& run : runs) {
    text += csv_results({csv_text(run.sampler()), kind_name(run)}, run,
                        {csv_number(run.elapsed_seconds()), csv_number(run.samples_per_second()),
                         csv_number(run.forecast_seconds(), run.has_forecast_seconds())});
  }
  return text;
}

void tell_beside_csv(const v1::EstimateRequest& request, const v1::EstimateResponse& run,
                     const std::vector<std::string>& warnings) {
  if (!request.has_seed()) tell(fmt::format("the seed is {}", run.seed()));
  for (const std::string& warning : warnings) tell(warning);
}

}  // namespace mcpi::cli
