#include "core/learn/quantile_rule.h"

#include <algorithm>
#include <cmath>

namespace mcpi::learn {
namespace {

// The window holds the quantile in all but one pilot in a billion. It takes this many standard errors of the
// pilot's share, and a few values more, since small counts are skewed.
constexpr double kWindowErrors = 6;
constexpr double kWindowValues = 12;

// The scaled distance of the window's ends, which gives it the first two octaves of bins.
constexpr double kWindowDistance = 7;

// A pilot's value, or the one that it holds most often in the window, so that a heavy atom has its own bin.
double commonest(std::span<const double> sorted, double low, double high, double otherwise) {
  double best = otherwise;
  std::ptrdiff_t most =
      std::max<std::ptrdiff_t>(std::ranges::ssize(std::ranges::equal_range(sorted, best)), 2);
  for (auto at = std::ranges::lower_bound(sorted, low); at != sorted.end() && *at <= high;) {
    const auto next = std::upper_bound(at, sorted.end(), *at);
    if (next - at > most) {
      most = next - at;
      best = *at;
    }
    at = next;
  }
  return best;
}

// Near 0, values of one sign may differ by hundreds of powers of ten.
bool suits_logarithms(double low, double high, ValueRange range) {
  constexpr double kWideRatio = 1024;
  if (low > 0) return range.low >= 0 || high > kWideRatio * low;
  return high < 0 && (range.high <= 0 || low < kWideRatio * high);
}

}  // namespace

QuantileRule quantile_rule(const PilotValues& pilot, double share, ValueRange range, double early_points) {
  const auto [error, step] = pilot.noise_at(share);
  const double reach = kWindowErrors * error + kWindowValues * step;
  const double low = pilot.quantile(share - reach);
  const double high = pilot.quantile(share + reach);
  QuantileRule rule{.centre = commonest(pilot.values(), low, high, pilot.quantile(share)),
                    .logarithmic = suits_logarithms(low, high, range) ? 1.0 : 0.0,
                    .near_low = share > reach ? low : -kInfinity,
                    .near_high = share + reach < 1 ? high : kInfinity,
                    .early_points = early_points};

  // A side may have no width, at an atom or at the end of the pilot's values.
  const auto scale_for = [&](double end, double other_end) {
    for (const double each : {end, other_end, pilot.least(), pilot.greatest(), 0.0}) {
      const double scale = kWindowDistance / distance_from_centre(rule, each);
      if (std::isnormal(scale)) return scale;
    }
    return 1.0;
  };
  rule.scale_below = scale_for(low, high);
  rule.scale_above = scale_for(high, low);
  return rule;
}

// Slopes on an atom are unlike those beside it, and it would outweigh them. So a window holds one alone, or
// none.
Window window_about(const PilotValues& pilot, double share) {
  constexpr std::ptrdiff_t kAtomValues = 3;
  constexpr double kWidthsFromAnAtom = 12;
  constexpr double kWidthsAboutAnAtom = 64;
  const double centre = pilot.quantile(share);
  const std::span<const double> all = pilot.values();
  const bool is_atom = std::ranges::ssize(std::ranges::equal_range(all, centre)) >= kAtomValues;

  const double tail = std::min(share, 1 - share);
  const double reach = std::clamp(1.5 * pilot.noise_at(share).error, tail / 10, tail / 2);
  double width = is_atom ? kInfinity : pilot.quantile(share + reach) / 2 - pilot.quantile(share - reach) / 2;
  for (auto at = all.begin(); at != all.end(); ++at) {
    const bool repeats = all.end() - at >= kAtomValues && *at == at[kAtomValues - 1];
    if (*at != centre && (is_atom || repeats))
      width = std::min(width, std::abs(*at - centre) / (is_atom ? kWidthsAboutAnAtom : kWidthsFromAnAtom));
  }
  return {centre, std::isnormal(width) ? width : std::max(std::abs(centre), 1.0), is_atom};
}

}  // namespace mcpi::learn
