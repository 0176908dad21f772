#include "client/ui/python.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "client/cli/report.h"

namespace mcpi::ui {
namespace {

using Items = std::vector<std::string>;

// C's escapes are Python's too. A single quote needs none here.
std::string python_escaped(const std::string& text) {
  return absl::StrReplaceAll(absl::Utf8SafeCEscape(text), {{R"(\\)", R"(\\)"}, {R"(\')", "'"}});
}

std::string python_string(const std::string& text) { return '"' + python_escaped(text) + '"'; }

std::string python_lines(const std::string& text) {
  Items lines = absl::StrSplit(text, '\n');
  std::ranges::transform(lines, lines.begin(), python_escaped);
  return fmt::format("\"\"\"\\\n{}\"\"\"", fmt::join(lines, "\n"));
}

// Python would read -0 as the integer 0.
std::string python_number(double value) {
  if (!std::isfinite(value)) return fmt::format("float(\"{}\")", value);
  return value == 0 && std::signbit(value) ? "-0.0" : fmt::to_string(value);
}

template <class Range, class Spell>
std::string python_list(const Range& range, Spell spell) {
  Items items;
  for (const auto& item : range) items.push_back(spell(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string python_table(const v1::DataTable& table) {
  const std::span values(table.values().data(), table.values().size());
  if (table.columns() == 0) return python_list(values, python_number);
  Items rows;
  for (std::size_t at = 0; at < values.size(); at += table.columns()) {
    rows.push_back(python_list(values.subspan(at, table.columns()), python_number));
  }
  return fmt::format("[{}]", fmt::join(rows, ", "));
}

void add_params(const v1::Model& model, Items& arguments) {
  Items params;
  for (const v1::Setting& setting : model.settings()) {
    params.push_back(python_string(setting.name()) + ": " + python_number(setting.value()));
  }
  for (const v1::DataTable& table : model.data()) {
    params.push_back(python_string(table.name()) + ": " + python_table(table));
  }
  if (!params.empty()) arguments.push_back(fmt::format("params={{{}}}", fmt::join(params, ", ")));
}

void add_sweep_axes(const std::vector<cli::Settings>& grid, Items& arguments) {
  Items axes;
  for (int axis = 0; axis < grid.front().size(); ++axis) {
    std::vector<double> values;
    std::set<double> seen;
    for (const cli::Settings& point : grid) {
      if (seen.insert(point[axis].value()).second) values.push_back(point[axis].value());
    }
    axes.push_back(python_string(grid.front()[axis].name()) + ": " + python_list(values, python_number));
  }
  if (!axes.empty()) arguments.push_back(fmt::format("sweep={{{}}}", fmt::join(axes, ", ")));
}

void add_options(const v1::EstimateRequest& request, Items& arguments) {
  const auto add = [&](std::string_view name, bool given, const auto& value) {
    if (given) arguments.push_back(fmt::format("{}={}", name, value));
  };
  add("samples", request.has_samples(), request.samples());
  add("time", request.has_time_limit_seconds(), python_number(request.time_limit_seconds()));
  add("tolerance", request.has_tolerance(), python_number(request.tolerance()));
  add("relative_tolerance", request.has_relative_tolerance(), python_number(request.relative_tolerance()));
  add("confidence", request.has_confidence(), python_number(request.confidence()));
  add("sampler", !request.sampler().empty(), python_string(request.sampler()));
  add("seed", request.has_seed(), request.seed());
  add("adapt", request.adapt(), "True");
  add("distribution", request.distribution(), "True");
  add("sensitivity", request.sensitivity(), "True");
  add("derivatives", !request.derivatives().empty(), python_list(request.derivatives(), python_string));
  add("second_derivatives", !request.second_derivatives().empty(),
      python_list(request.second_derivatives(), python_string));
  add("device", true, python_string(cli::kind_name(request.device())));
}

}  // namespace

std::string as_python(const Job& job, const std::string& server) {
  const bool has_model = job.request.has_model();
  Items arguments;
  if (has_model) arguments.emplace_back("model");
  add_params(job.request.model(), arguments);
  add_sweep_axes(job.grid, arguments);
  add_options(job.request, arguments);
  return fmt::format("import mcpi\n\n{}result = mcpi{}.{}(\n    {},\n)\nprint(result)\n",
                     has_model ? "model = " + python_lines(job.request.model().text()) + "\n" : "",
                     server.empty() ? "" : ".connect(" + python_string(server) + ")",
                     has_model ? "integrate" : "estimate", fmt::join(arguments, ",\n    "));
}

}  // namespace mcpi::ui
