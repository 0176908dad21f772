#include "engine/ledger/derivative_assessment.h"

#include <algorithm>
#include <cmath>

#include "engine/ledger/statistics.h"
#include "model/eval/report.h"

namespace mcpi {
namespace {

// These give null if there is none.
const char* doubt_about_windows(const Grounds& grounds, const model::Derivative& derivative) {
  using model::Gathering;
  constexpr double kMostWidths = 6;
  for (const model::Statistic& each : derivative.quantiles) {
    const int window = grounds.program().gathering.quantiles.at({each.x, each.share}).window;
    const double distance =
        quantile_of(grounds, each.x, each.share).value - grounds.learned(window + Gathering::kMiddle);
    if (grounds.learned(window + Gathering::kIsAtom) != 0 && each.kind == model::Statistic::Kind::kQuantile &&
        derivative.method == model::Derivative::Method::kDifferences)
      return "the quantile is a value that many samples take, so it may stand still and then jump; ask for a "
             "shortfall's derivative instead";
    if (std::abs(distance) > kMostWidths * grounds.learned(window + Gathering::kWidth))
      return "the quantile is too near to where its slope leaps for the pilot to tell the side; try another "
             "share, or another seed";
  }
  return nullptr;
}

// Across a step in the mean itself, twice the distance gives half the slope.
const char* doubt_about_steps(const model::Derivative& derivative, double fine, double coarse,
                              double sampling) {
  if (derivative.has_stairs)
    return "the param is compared with something that takes separate values, such as a count, so the result "
           "moves in stairs, and this slope depends on its step; compare runs at the values that matter";
  if (std::abs(coarse) < 0.75 * std::abs(fine) && std::abs(fine - coarse) > 2 * sampling)
    return "a step twice as long gives a much smaller slope, so the result may jump at this very value of "
           "the param; try one beside it";
  return nullptr;
}

}  // namespace

void trust_windows(const Grounds& grounds, const model::Report& report, std::span<Influence> statistics) {
  if (!report.derivative) return;
  const auto is_of_nothing = [](const Warning& warning) {
    return warning.code == Warning::Code::kNoHits || warning.code == Warning::Code::kUnderflow;
  };
  for (std::size_t k = 0; k < statistics.size(); ++k) {
    const auto own = report.derivative->in_window.find(report.statistics[k].x);
    if (own == report.derivative->in_window.end()) continue;
    if (own->second && std::ranges::any_of(grounds.results[own->first].warnings, is_of_nothing))
      statistics[k].slopes.clear();
    statistics[k].may_be_sharp = true;
  }
}

// If none of the replicates has the odd point, its chance in each is below 3 in their number. A jump's height
// is taken to be that which would give the column its spread.
void allow_for_jumps(const Grounds& grounds, const model::Report& report,
                     std::span<const Influence> statistics, Result& result) {
  if (grounds.method.replicates == 0 || !report.derivative || report.derivative->jumping.empty()) return;
  std::vector<double> means(statistics.size());
  std::ranges::transform(statistics, means.begin(), &Influence::value);
  const std::vector<double> slopes = linearize(report, grounds.problem.model.values, means).gradient;
  const auto count = static_cast<double>(grounds.method.samples);
  double reach = 0;
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    const int column = report.statistics[k].x;
    const Moments& samples = grounds.evidence.pooled.results[column];
    if (std::ranges::count(report.derivative->jumping, column) == 0 || has_no_spread(samples)) continue;
    const double share = std::min(static_cast<double>(samples.nonzero) / count, 0.5);
    reach += 3 / count * std::abs(slopes[k]) * samples.standard_deviation() / std::sqrt(share * (1 - share));
  }
  result.lower = std::min(result.lower, result.value - reach);
  result.upper = std::max(result.upper, result.value + reach);
}

// A smooth mean's bias is a third of the gap between the two, and one at a kink is all of it.
double allow_for_bias(const Grounds& grounds, const model::Derivative& derivative, double coarse,
                      Assessment& found) {
  Result& result = found.result;
  const double sampling = result.half_width();
  const double bias = std::isfinite(coarse) ? std::abs(result.value - coarse) : std::abs(result.value);
  if (bias > 0) {
    result.lower -= bias;
    result.upper += bias;
    result.support = std::min(result.support, Support::kFull);
    std::erase_if(found.warnings, [&](const Warning& warning) { return bias > warning.moot_above; });
  }

  const char* doubt = doubt_about_windows(grounds, derivative);
  if (doubt == nullptr && derivative.method == model::Derivative::Method::kDifferences && bias > 0)
    doubt = doubt_about_steps(derivative, result.value, coarse, sampling);
  if (doubt == nullptr) return bias;
  result.support = Support::kNone;
  result.lower = std::min(result.lower, 0.0);
  result.upper = std::max(result.upper, 0.0);
  found.warnings.insert(found.warnings.begin(), {Warning::Code::kNoDerivative, result.name, doubt});
  return bias;
}

}  // namespace mcpi
