#include "client/cli/result_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/cli/numbers.h"

namespace mcpi::cli {
namespace {

// The bound that decides how many digits are shown. An open interval goes by its other end, if that tells.
double shown_precision(const v1::Result& result) {
  if (!is_open(result)) return half_width(result);
  const double nearer = std::min(result.value() - result.lower(), result.upper() - result.value());
  return std::isfinite(nearer) && nearer > 0 ? nearer : std::abs(result.value()) / 100;
}

}  // namespace

double half_width(const v1::Result& result) {
  return std::max(result.value() - result.lower(), result.upper() - result.value());
}

bool has_bound(const v1::Result& result) {
  return result.exact() || result.on_atom() || half_width(result) > 0;
}

bool is_open(const v1::Result& result) { return std::isinf(result.lower()) || std::isinf(result.upper()); }

bool missed_tolerance(const v1::Result& result) {
  return result.has_tolerance_met() && !result.tolerance_met();
}

std::string format_estimate(const v1::Result& result) {
  return format_value(result.value(), shown_precision(result));
}

std::string format_half_width(const v1::Result& result) {
  return has_bound(result) ? format_bound(half_width(result)) : "unknown";
}

std::string format_interval(const v1::Result& result) {
  if (!has_bound(result)) return "unknown";
  const double bound = shown_precision(result);
  return fmt::format("{} to {}", format_value(result.lower(), bound), format_value(result.upper(), bound));
}

std::string format_result(const v1::Result& result) {
  return fmt::format("{} = {} +/- {}", result.name(), format_estimate(result), format_half_width(result));
}

Row result_cells(const v1::Result& result) {
  return {format_estimate(result), format_half_width(result), format_interval(result)};
}

}  // namespace mcpi::cli
