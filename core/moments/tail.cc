#include "core/moments/tail.h"

#include <array>

namespace mcpi {
namespace {

// A GPU looks no closer than at the least and greatest of each 128 samples. With fewer than this, those would
// not be the extremes.
constexpr u64 kLeastSamples = u64{128} * 4 * kTailValues;

// A tail of index h has P(X > x) = x^(-1/h), and no variance from h = 1/2. Independent samples cover up to
// about there, and these leave room for the noise of the estimate. Replicates fail sooner: each one's error
// is that of its one greatest value, however many points it has, so 16 of them cover only 90% at h = 0.3.
constexpr double kHeavyIndex = 0.4;
constexpr double kHeavyIndexForReplicates = 0.3;

constexpr double kLongIndex = 0.25;  // No fourth moment.

// Samples can't tell the flank of a peak from a singularity; only a known range can. This many values at the
// end of the range would make up the mean, so the tail can't go on for long, and may be steeper.
constexpr double kHitsOfAShortTail = 4;
constexpr double kHeavyIndexIfShort = 0.85;

// Of the estimate's variance. A tail that supplies less does no harm, whatever its shape.
constexpr double kHarmlessShare = 0.04;

// Fitted so that replicates of Pareto and lognormal tails that pass for light still cover about 93%.
constexpr double kReachFactor = 20;
constexpr double kReachFactorIfShort = 4;

// A Poisson count of this mean is 0 in one run of 50.
constexpr double kUnmetValues = 4;

// One end's values, as distances from the mean in the moments' unit.
struct Tail {
  Tail(const Moments& samples, std::span<const double> outward, double sign) {
    const auto distance = [&](double value) {
      return sign * (value / samples.unit() - samples.mean / samples.unit());
    };
    const auto excesses = static_cast<double>(outward.size() - 1);
    const double threshold = distance(sign > 0 ? outward.front() : outward.back());
    for (const double value : outward) {
      const double excess = distance(value) - threshold;
      mean_excess += excess / excesses;
      squares += excess * excess;
      if (excess > 0) index += threshold > 0 ? std::log1p(excess / threshold) / excesses : INFINITY;
    }
  }

  double index = 0;  // Hill's estimate (1975). Infinite if fewer values than these lie beyond the mean.
  double mean_excess = 0;
  double squares = 0;  // Of the excesses.
};

// A bounded result is no worse than one that is always at an end of its range. This is how many hits such a
// result would need to have the same mean.
double equivalent_hits(const Moments& moments, ValueRange range) {
  const double margin = std::min(moments.mean - moments.min, moments.max - moments.mean);
  return margin / (range.high - range.low) * static_cast<double>(moments.count);
}

// Hill's estimate is blind to a lone value far beyond the rest. Where there is a third moment, which the
// Berry-Esseen bound on the normal approximation needs, one value's share of the variance falls faster than
// n^(-1/3). Below the floor dozens of samples share it, which is enough whatever n is.
// Replicates fail sooner, and while they are too few for Hill's estimate nothing else would say so.
bool has_outlier(const Moments& moments, bool is_short, bool quasi_random) {
  const double factor = quasi_random && moments.count < kLeastSamples ? 1.5 : 3;
  const double floor = is_short ? 0.75 : 0.025;
  const double most_share = std::max(floor, factor / std::cbrt(static_cast<double>(moments.nonzero)));
  const double unit = moments.unit();
  const double mean = moments.mean / unit;
  const double deviation = std::max(moments.max / unit - mean, mean - moments.min / unit);
  return deviation * deviation > most_share * moments.squares;
}

// Even a few samples can show a tail that is longer than a normal's.
UnmetReach reach_of_long_tails(const Moments& samples) {
  constexpr double kNormalDeviations = 5;
  const auto reach = [&](double farthest) {
    const double beyond = std::max(farthest - kNormalDeviations * samples.standard_deviation(), 0.0);
    return beyond / static_cast<double>(samples.count) * kUnmetValues;
  };
  return {reach(samples.mean - samples.min), reach(samples.max - samples.mean)};
}

}  // namespace

UnmetReach reach_of_unmet(const Moments& samples, const Extremes& extremes) {
  const std::span<const double> values = extremes.values();
  const std::size_t size = values.size() / 2;  // Of each tail.
  if (size == 0) return {};
  const double share = kUnmetValues / static_cast<double>(samples.count);
  return {values[size - 1] * share - values.front() * share,
          values.back() * share - values[values.size() - size] * share};
}

TailVerdict judge_tails(const Moments& samples, const Extremes& extremes, ValueRange range,
                        double standard_error, bool quasi_random) {
  if (has_no_spread(samples)) return {};
  const bool is_short = equivalent_hits(samples, range) >= kHitsOfAShortTail;
  if (has_outlier(samples, is_short, quasi_random)) return {.heavy = true};
  if (!is_short && samples.count < kLeastSamples) return {.unmet = reach_of_long_tails(samples)};
  if (!extremes.full() || samples.count < kLeastSamples || has_few_hits(samples)) return {};

  const u64 size = std::min<u64>(kTailValues, samples.nonzero / 2);  // Of each tail.

  // Hill's estimate of an exponential tail is not 0, but about 1 / (depth + 0.8). Zeros don't count towards
  // the depth, or every rare event would look heavy.
  const double depth =
      std::max(std::log(static_cast<double>(samples.nonzero) / static_cast<double>(size)), 1.0);
  const double exponential_index = 1 / (depth + 0.8);
  const double usual_limit = quasi_random ? kHeavyIndexForReplicates : kHeavyIndex;
  const double limit = std::max(is_short ? kHeavyIndexIfShort : usual_limit, 1.75 / depth);

  const auto count = static_cast<double>(samples.count);
  const double harmless = kHarmlessShare * std::pow(standard_error / samples.unit() * count, 2);
  const std::array tails = {Tail(samples, extremes.values().first(size), -1),
                            Tail(samples, extremes.values().last(size), 1)};
  if (std::ranges::any_of(tails,
                          [&](const Tail& tail) { return tail.index > limit && tail.squares > harmless; })) {
    return {.heavy = true};
  }
  const double steepest = std::max(tails[0].index, tails[1].index);
  if (!quasi_random) return {.is_long = !is_short && steepest > std::max(kLongIndex, 1.25 / depth)};

  // Replicates that all lack a great value are both low and alike. So the reach comes from how much the tail
  // should still grow, beyond what an exponential one would, between these values and the greatest.
  const auto reach = [&](const Tail& tail) {
    const double growth = std::pow(size, std::clamp(tail.index - exponential_index, 0.0, 0.5)) - 1;
    return (is_short ? kReachFactorIfShort : kReachFactor) * growth * tail.mean_excess / count *
           samples.unit();
  };
  return {.least_below = reach(tails[0]), .least_above = reach(tails[1])};
}

}  // namespace mcpi
