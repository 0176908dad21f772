#include "engine/ledger/report_assessment.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/moments/tail.h"
#include "model/eval/report.h"

namespace mcpi {
namespace {

// Correlations are good to a few ulps, so errors that cancel are known only to the root of that.
constexpr double kErrorPrecision = 0x1p-24;

constexpr const char* kCancellation =
    "the rounding of its means outweighs the sampling error, and sets the bound; if they cancel, "
    "subtract in each sample instead, as in (x - c)^2 with c near the mean of x; in single precision, "
    "try double";

bool has_warning(const std::vector<Warning>& warnings, Warning::Code code) {
  return std::ranges::count(warnings, code, &Warning::code) > 0;
}

// A report is no surer than the results that it rests on, and its bound is never Wilson's.
void inherit_doubts(Assessment& report, const Assessment& input) {
  const Support support = input.result.support == Support::kFewHits ? Support::kNone : input.result.support;
  report.result.support = std::min(report.result.support, support);
  report.result.long_tail = report.result.long_tail || input.result.long_tail;
  for (const Warning& warning : input.warnings) {
    if (has_warning(report.warnings, warning.code)) continue;
    report.warnings.push_back({warning.code, report.result.name,
                               fmt::format("it rests on '{}', where {}", input.result.name, warning.message),
                               warning.option});
  }
}

// Where the formula cancels, what is left of the means may be their rounding alone.
void allow_for_cancellation(Assessment& report) {
  constexpr double kNegligible = 0.1;
  Result& result = report.result;
  const double sampling = result.half_width();
  if (!(report.rounding > kNegligible * sampling)) return;
  result.lower -= report.rounding;
  result.upper += report.rounding;
  if (report.rounding <= sampling) return;
  std::erase_if(report.warnings,
                [](const Warning& warning) { return warning.code == Warning::Code::kResolution; });
  report.warnings.push_back({Warning::Code::kResolution, result.name, kCancellation});
}

// Adds so many times the reach of an interval about a value to the other's.
void add_reach(double value, Interval reach, double factor, Interval& total) {
  if (factor == 0) return;
  const double below = value - reach.lower;
  const double above = reach.upper - value;
  if (below > 0) (factor > 0 ? total.lower : total.upper) -= factor * below;
  if (above > 0) (factor > 0 ? total.upper : total.lower) += factor * above;
}

// Squares, excesses and weights are skewed by their nature. So a statistic keeps what their bounds allow for
// that, and allows for their unmet values.
void inherit_skew(const Grounds& grounds, const Influence& influence, Interval& bound) {
  for (const auto& [column, slope] : influence.slopes) {
    const Assessment& input = grounds.results[column];
    const Result& result = input.result;
    const double usual = grounds.method.multiplier * result.standard_error + input.unseen;
    const UnmetReach unmet =
        reach_of_unmet(grounds.evidence.pooled.results[column], grounds.evidence.extremes[column]);
    const Interval skewed{std::min(result.lower - result.value + usual, 0.0) - unmet.below,
                          std::max(result.upper - result.value - usual, 0.0) + unmet.above};
    add_reach(0, skewed, slope, bound);
  }
}

Influence combined(const model::Linearization& line, std::span<const Influence> statistics) {
  Influence all{{line.value}};
  all.is_plain = std::ranges::all_of(statistics, &Influence::is_plain);
  all.may_be_sharp = std::ranges::all_of(statistics, [](const Influence& each) {
    return each.may_be_sharp || (each.support == Support::kExact && each.slopes.empty());
  });
  for (std::size_t k = 0; k < statistics.size(); ++k) {
    const Influence& each = statistics[k];
    const double slope = line.gradient[k];
    all.follow(each, slope);
    add_reach(each.value,
              {std::max(each.rest.lower, each.limits.low), std::min(each.rest.upper, each.limits.high)},
              slope, all.rest);
    if (each.rest_error > 0) all.rest_error += std::abs(slope) * each.rest_error;
    if (each.rest_error > 0) all.rest_plain_error += std::abs(slope) * each.rest_plain_error;
    all.support = std::min(all.support, each.support);
    for (const Warning& warning : each.warnings) {
      if (!has_warning(all.warnings, warning.code)) all.warnings.push_back(warning);
    }
  }
  return all;
}

std::vector<double> values_of(std::span<const Influence> statistics) {
  std::vector<double> values(statistics.size());
  std::ranges::transform(statistics, values.begin(), &Influence::value);
  return values;
}

// A slope says nothing of a step or a clamp, so the formula is tried at the ends of its quantiles' bounds
// too.
void reach_corners(const Grounds& grounds, const model::Report& report, std::span<const Influence> statistics,
                   Influence& all) {
  constexpr std::size_t kMostAxes = 6;
  std::vector<std::size_t> axes;
  for (std::size_t k = 0; k < statistics.size(); ++k) {
    if (statistics[k].may_be_sharp && statistics[k].rest.lower < statistics[k].rest.upper) axes.push_back(k);
  }
  all.may_be_sharp = all.may_be_sharp && axes.size() <= kMostAxes;
  if (axes.empty() || axes.size() > kMostAxes) return;
  std::vector<double> inputs = values_of(statistics);
  for (u32 corner = 0; corner < 1U << axes.size(); ++corner) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Interval& ends = statistics[axes[i]].rest;
      inputs[axes[i]] = (corner >> i & 1) != 0 ? ends.upper : ends.lower;
    }
    const double there = linearize(report, grounds.problem.model.values, inputs).value;
    if (std::isfinite(there)) all.rest = {std::min(all.rest.lower, there), std::max(all.rest.upper, there)};
  }
}

// There the quotient may be anything, whatever its slope says.
bool may_divide_by_zero(const Grounds& grounds, const model::Report& report,
                        std::span<const Influence> statistics) {
  const auto reaches_zero = [&](const model::Linearization& divisor) {
    const Result bound = assess(grounds, "", combined(divisor, statistics)).result;
    return bound.lower <= 0 && bound.upper >= 0;
  };
  return std::ranges::any_of(linearize_divisors(report, grounds.problem.model.values, values_of(statistics)),
                             reaches_zero);
}

std::string describe(const Grounds& grounds, const model::Statistic& statistic) {
  constexpr std::array kNames = {"mean",      "covariance", "sd",  "correlation", "quantile",
                                 "shortfall", "histogram",  "log", "mean"};
  return fmt::format("{}({})", kNames.at(static_cast<std::size_t>(statistic.kind)),
                     grounds.name_of(statistic.x));
}

}  // namespace

Assessment assess(const Grounds& grounds, std::string name, const Influence& influence) {
  const BoundMethod& method = grounds.method;
  const double value = influence.value;
  Assessment found{
      {.name = std::move(name), .value = value, .lower = value, .upper = value, .support = influence.support},
      influence.warnings};
  Result& result = found.result;
  for (Warning& warning : found.warnings) warning.result = result.name;
  bool has_slopes = true;
  for (const auto& [column, slope] : influence.slopes) {
    const Assessment& input = grounds.results[column];
    inherit_doubts(found, input);
    if (input.unseen > 0) found.unseen += std::abs(slope) * input.unseen;
    const double blur = input.rounding + kErrorPrecision * method.multiplier * input.result.standard_error;
    if (blur > 0) found.rounding += std::abs(slope) * blur;
    has_slopes = has_slopes && (!std::isnan(slope) || input.result.standard_error == 0);
  }
  if (result.support == Support::kExact) return found;

  const double error = grounds.error_of(influence);
  method.set_bound(result, error + influence.rest_error,
                   grounds.plain_error_of(influence) + influence.rest_plain_error);
  Interval bound{influence.rest.lower - method.multiplier * error - found.unseen,
                 influence.rest.upper + method.multiplier * error + found.unseen};
  if (!influence.is_plain) inherit_skew(grounds, influence, bound);
  result.lower = bound.lower;
  result.upper = has_slopes ? bound.upper : NAN;
  allow_for_cancellation(found);
  if (result.half_width() == 0 && !influence.may_be_sharp) {
    result.support = Support::kNone;
    found.warnings.push_back({Warning::Code::kNoSpread, result.name,
                              "it does not move with its results' errors, to first order, so it shows none; "
                              "report a quantity that does"});
  }
  result.lower = std::max(result.lower, std::min(influence.limits.low, value));
  result.upper = std::min(result.upper, std::max(influence.limits.high, value));
  return found;
}

Assessment assess(const Grounds& grounds, const model::Report& report,
                  std::span<const Influence> statistics) {
  const int x = report.statistics[0].x;
  if (report.is_one_statistic() && statistics[0].is_plain && !grounds.program().results[x].shown) {
    Assessment same = grounds.results[x];
    same.result.name = report.name;
    for (Warning& warning : same.warnings) warning.result = report.name;
    return same;
  }
  if (report.is_one_statistic()) return assess(grounds, report.name, statistics[0]);

  const model::Linearization line = linearize(report, grounds.problem.model.values, values_of(statistics));
  Influence all = combined(line, statistics);
  reach_corners(grounds, report, statistics, all);
  Assessment found = assess(grounds, report.name, all);
  if (found.result.support != Support::kExact && may_divide_by_zero(grounds, report, statistics)) {
    found.result.support = Support::kNone;
    found.warnings.push_back(
        {Warning::Code::kSmallDenominator, report.name,
         "it divides by something that is within its error of 0, so it may be far outside its "
         "bound; take more samples",
         "samples"});
  }
  return found;
}

double value_of(const Grounds& grounds, const model::Report& report, std::span<const Influence> statistics) {
  return linearize(report, grounds.problem.model.values, values_of(statistics)).value;
}

bool is_of_cancellation(const Warning& warning) { return warning.message == kCancellation; }

// The first warning on its results is likely to be the cause.
std::optional<Error> undefined_report(const Grounds& grounds, const model::Report& report,
                                      std::span<const Influence> statistics, const Assessment& found) {
  const Result& result = found.result;
  const auto is_open = [](const Influence& each) { return std::isinf(each.rest.upper - each.rest.lower); };
  const double width = result.upper - result.lower;
  const bool has_ends = std::isfinite(result.lower) && std::isfinite(result.upper);
  if (std::isfinite(result.value) &&
      (has_ends || (!std::isnan(width) && std::ranges::any_of(statistics, is_open))))
    return std::nullopt;

  constexpr std::size_t kShownStatistics = 8;
  std::vector<std::string> inputs;
  for (std::size_t k = 0; k < std::min(statistics.size(), kShownStatistics); ++k)
    inputs.push_back(
        fmt::format("{} = {:.10g}", describe(grounds, report.statistics[k]), statistics[k].value));
  std::string cause = inputs.size() > 1 ? "; if those cancel, subtract in each sample instead" : "";
  if (!found.warnings.empty() && found.warnings[0].code != Warning::Code::kSmallDenominator)
    cause = "; " + found.warnings[0].message;
  return Error(Error::Kind::kBadInput,
               fmt::format("{}'{}' is not finite at {}{}", std::isfinite(result.value) ? "the slope of " : "",
                           report.name, fmt::join(inputs, ", "), cause));
}

}  // namespace mcpi
