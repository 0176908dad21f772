#include "client/cli/result_csv.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "client/cli/methods.h"
#include "client/cli/report.h"
#include "client/cli/result_text.h"
#include "client/cli/terminal.h"
#include "client/cli/warnings.h"
#include "client/histogram.h"

namespace mcpi::cli {
namespace {

constexpr std::array<std::string_view, 8> kResultColumns = {
    "result", "estimate", "standard_error", "lower", "upper", "confidence", "samples", "remarks"};

// A spreadsheet has no infinity, and would take -inf for a formula.
std::string csv_number(double number, bool known = true) {
  return known && std::isfinite(number) ? fmt::to_string(number) : "";
}

std::string csv_line(std::initializer_list<Row> parts) {
  Row cells;
  for (const Row& part : parts) extend(cells, part);
  return fmt::format("{}\n", fmt::join(cells, ","));
}

// A result, or what lies to one side of a histogram's range.
struct CsvEntry {
  std::string name;
  const v1::Result* result;
  std::string remarks;
  Row edges = {"", ""};
  Row method = {"", "", ""};
};

Row method_cells(const v1::Derivative& derivative) {
  return {method_name(derivative.method()), csv_number(derivative.step(), derivative.step() > 0),
          csv_number(derivative.bias())};
}

std::vector<CsvEntry> csv_entries(const v1::EstimateResponse& run) {
  const std::vector<std::string> remarks = remarks_on(run);
  std::vector<CsvEntry> entries;
  for (int k = 0; const v1::Result& result : run.results()) {
    entries.push_back({result.name(), &result, remarks[k++]});
  }
  for (const v1::Derivative* derivative : derivatives_by_result(run)) {
    if (derivative != nullptr) entries[derivative->result()].method = method_cells(*derivative);
  }
  for (const v1::Histogram& histogram : run.histograms()) {
    const int bins = client::bin_count(histogram);
    const auto edge = [&](int i) { return csv_number(histogram.edges(i)); };
    for (int i = 0; i < bins; ++i) entries[client::bin_place(histogram, i)].edges = {edge(i), edge(i + 1)};
    entries.push_back({histogram.name() + "[below]", &histogram.below(), "", {"", edge(0)}});
    entries.push_back({histogram.name() + "[above]", &histogram.above(), "", {edge(bins), ""}});
  }
  return entries;
}

// The columns that only some models need. They come last, so that the others keep their places.
struct ExtraColumns {
  bool edges = false;
  bool effective_samples = false;
  bool methods = false;

  void make_room_for(const v1::EstimateResponse& run) {
    edges = edges || !run.histograms().empty();
    effective_samples = effective_samples || run.has_effective_samples();
    methods = methods || !run.derivatives().empty();
  }

  Row select(const Row& edge_cells, const std::string& effective_cell, const Row& method) const {
    Row cells = edges ? edge_cells : Row();
    if (effective_samples) cells.push_back(effective_cell);
    if (methods) extend(cells, method);
    return cells;
  }

  Row names() const {
    return select({"bin_low", "bin_high"}, "effective_samples", {"method", "step", "bias"});
  }
};

std::string csv_header(const Row& before, const Row& after, const ExtraColumns& extra) {
  return csv_line({before, {kResultColumns.begin(), kResultColumns.end()}, after, extra.names()});
}

// `before` and `after` are the cells that all of the run's rows share.
std::string csv_results(const Row& before, const v1::EstimateResponse& run, const Row& after,
                        const ExtraColumns& extra) {
  const std::string effective = csv_number(run.effective_samples(), run.has_effective_samples());
  std::string text;
  for (const auto& [name, result, remarks, edges, method] : csv_entries(run)) {
    const bool bounded = has_bound(*result);
    const Row cells = {csv_text(name),
                       csv_number(result->value()),
                       csv_number(result->standard_error(), bounded),
                       csv_number(result->lower(), bounded),
                       csv_number(result->upper(), bounded),
                       csv_number(run.confidence()),
                       fmt::to_string(run.samples()),
                       csv_text(remarks)};
    text += csv_line({before, cells, after, extra.select(edges, effective, method)});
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
  ExtraColumns extra;
  extra.make_room_for(run);
  return csv_header({}, {}, extra) + csv_results({}, run, {}, extra);
}

std::string format_sweep_csv(const std::vector<v1::SweepPoint>& points) {
  ExtraColumns extra;
  for (const v1::SweepPoint& point : points) extra.make_room_for(point.estimate());
  Row names;
  for (const v1::Setting& setting : points.front().settings()) {
    const bool taken = std::ranges::count(kResultColumns, setting.name()) > 0 ||
                       std::ranges::count(extra.names(), setting.name()) > 0;
    names.push_back(csv_text(taken ? "param " + setting.name() : setting.name()));
  }
  std::string text = csv_header(names, {}, extra);
  for (const v1::SweepPoint& point : points) {
    Row values;
    for (const v1::Setting& setting : point.settings()) values.push_back(csv_number(setting.value()));
    text += csv_results(values, point.estimate(), {}, extra);
  }
  return text;
}

std::string format_comparison_csv(const std::vector<v1::EstimateResponse>& runs) {
  ExtraColumns extra;
  extra.make_room_for(runs.front());
  std::string text =
      csv_header({"sampler", "device"}, {"seconds", "samples_per_second", "forecast_seconds"}, extra);
  for (const v1::EstimateResponse& run : runs) {
    text += csv_results({csv_text(run.sampler()), kind_name(run)}, run,
                        {csv_number(run.elapsed_seconds()), csv_number(run.samples_per_second()),
                         csv_number(run.forecast_seconds(), run.has_forecast_seconds())},
                        extra);
  }
  return text;
}

void tell_beside_csv(const v1::EstimateRequest& request, const v1::EstimateResponse& run,
                     const std::vector<std::string>& warnings) {
  if (!request.has_seed()) tell(fmt::format("the seed is {}", run.seed()));
  for (const std::string& warning : warnings) tell(warning);
}

}  // namespace mcpi::cli
