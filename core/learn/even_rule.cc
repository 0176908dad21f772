#include "core/learn/even_rule.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/moments.h"
#include "core/moments/value_range.h"

namespace mcpi::learn {
namespace {

ValueRange body_of(const PilotValues& pilot) {
  constexpr double kLeftOut = 1e-4;  // At each end.
  constexpr double kMostSpans = 2;   // Beyond the middle nine tenths.
  const double low = pilot.quantile(0.05);
  const double high = pilot.quantile(0.95);
  const double reach = high > low ? kMostSpans * (high - low) : kInfinity;
  return {std::max(pilot.quantile(kLeftOut), low - reach),
          std::min(pilot.quantile(1 - kLeftOut), high + reach)};
}

// Dividing by a power of ten gives the double nearest to a short decimal, where multiplying may not.
double shifted(double digits, double places) {
  return places < 0 ? digits / std::pow(10, -places) : digits * std::pow(10, places);
}

}  // namespace

EvenRule even_rule(double low, double high, int bins, Precision precision) {
  const double scale = bins / (high - low) * (1 + 0x1p-51);
  const double slack = std::min(2 * epsilon(precision), unit_of(1 / (16 * scale * std::max(-low, high))));
  return {low, high, scale, slack, high + slack * std::abs(high)};
}

EvenRule even_rule(const PilotValues& pilot, int bins, Precision precision) {
  constexpr std::array kWidths = {10, 12, 15, 20, 25, 30, 40, 50, 60, 80};
  constexpr double kFinestShare = 0x1p-46;  // Of the values' size, so that edges differ.
  const auto [low, high] = body_of(pilot);
  const double size = std::max(-low, high);
  const bool whole =
      size < 1 / kFinestShare &&
      std::ranges::all_of(pilot.values(), [](double value) { return value == std::round(value); });
  const double span = high > low ? high / bins - low / bins : size / bins;
  const double least = std::max({whole ? 1 : span, size * kFinestShare, 1e-300});

  for (int places = static_cast<int>(std::floor(std::log10(least))) - 1; places < 305; ++places) {
    for (const double digits : kWidths) {
      const double width = shifted(digits, places);
      if (width < least || (whole && width != std::round(width))) continue;
      // One bin can't both start at a multiple of its width and reach across 0.
      const double step = bins > 1 ? digits : digits / 10;
      const double first = std::floor(low / shifted(step, places)) * step;
      const double offset = whole ? 0.5 : 0;
      const double top = shifted(first + digits * bins, places) - offset;
      if (top >= high) return even_rule(shifted(first, places) - offset, top, bins, precision);
    }
  }
  return even_rule(low / 2, high / 2, bins, precision);
}

}  // namespace mcpi::learn
