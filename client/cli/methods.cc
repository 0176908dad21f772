#include "client/cli/methods.h"

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "client/cli/numbers.h"
#include "client/cli/result_text.h"
#include "client/result_tables.h"

namespace mcpi::cli {
namespace {

// A smaller share of the bound leaves room for more samples to narrow it several times over.
bool has_notable_bias(const v1::EstimateResponse& run, const v1::Derivative& derivative) {
  constexpr double kNotableShare = 0.2;
  return derivative.bias() > kNotableShare * half_width(run.results(static_cast<int>(derivative.result())));
}

std::string format_method(const v1::EstimateResponse& run, const v1::Derivative& derivative) {
  std::string text = method_name(derivative.method());
  if (derivative.step() > 0) text += ", step " + format_bound(derivative.step());
  if (has_notable_bias(run, derivative)) text += ", bias " + format_bound(derivative.bias());
  return text;
}

}  // namespace

std::vector<const v1::Derivative*> derivatives_by_result(const v1::EstimateResponse& run) {
  std::vector<const v1::Derivative*> derivatives(run.results_size());
  for (const v1::Derivative& each : run.derivatives()) {
    if (each.result() < derivatives.size()) derivatives[each.result()] = &each;
  }
  return derivatives;
}

// A later server may send a method that has no name here.
std::string method_name(v1::DerivativeMethod method) {
  const std::string& name = v1::DerivativeMethod_Name(method);
  return name.empty() ? "other" : absl::AsciiStrToLower(absl::StripPrefix(name, "DERIVATIVE_METHOD_"));
}

std::vector<std::string> methods_of(const v1::EstimateResponse& run) {
  std::vector<std::string> methods;
  for (const v1::Derivative* each : derivatives_by_result(run))
    methods.push_back(each != nullptr ? format_method(run, *each) : "");
  return methods;
}

std::vector<Row> notes_on_methods(const RunList& runs) {
  std::map<v1::DerivativeMethod, std::size_t> counts;
  std::size_t biased = 0;
  bool many = false;
  for (const v1::EstimateResponse* run : runs) {
    many = many || std::cmp_greater(run->derivatives_size(), client::kLongestWholeTable);
    for (const v1::Derivative* each : derivatives_by_result(*run)) {
      if (each == nullptr) continue;
      ++counts[each->method()];
      if (has_notable_bias(*run, *each)) ++biased;
    }
  }
  std::vector<Row> notes;
  if (many) {
    Row parts;
    for (const auto& [method, count] : counts)
      parts.push_back(format_count(count) + " " + method_name(method));
    notes.push_back(
        {"methods", fmt::format("{}{}", fmt::join(parts, ", "), runs.size() > 1 ? ", in all" : "")});
  }
  if (biased > 0) {
    notes.push_back({"bias", fmt::format("a notable part of {} bound{}, which more samples may not remove",
                                         format_count(biased), biased > 1 ? "s" : "")});
  }
  return notes;
}

}  // namespace mcpi::cli
