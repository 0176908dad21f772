#include "engine/ledger/derivative_assessment.h"

#include <algorithm>
#include <cmath>

namespace mcpi {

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
