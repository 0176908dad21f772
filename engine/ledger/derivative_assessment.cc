#include "engine/ledger/derivative_assessment.h"

#include <algorithm>
#include <cmath>

#include "model/eval/report.h"

namespace mcpi {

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
  if (!(bias > 0)) return 0;
  result.lower -= bias;
  result.upper += bias;
  result.support = std::min(result.support, Support::kFull);

  std::erase_if(found.warnings, [&](const Warning& warning) { return bias > warning.moot_above; });

  const auto doubt = [&](const char* message) {
    result.support = Support::kNone;
    result.lower = std::min(result.lower, 0.0);
    result.upper = std::max(result.upper, 0.0);
    found.warnings.push_back({Warning::Code::kNoDerivative, result.name, message});
  };
  // Across a step in the mean itself, twice the distance gives half the slope.
  const bool fades = std::abs(coarse) < 0.75 * std::abs(result.value) && bias > sampling;
  if (std::ranges::any_of(derivative.atoms, [&](int position) { return grounds.learned(position) != 0; })) {
    doubt(
        "the quantile is a value that many samples take, so it may stand still and then jump. This is the "
        "slope of its trend; a shortfall has a true one");
  } else if (fades && derivative.method == model::Derivative::Method::kDifferences) {
    doubt(
        "a step twice as long gives a much smaller slope, so the result may jump at this very value of the "
        "param; try one beside it");
  }
  return bias;
}

}  // namespace mcpi
