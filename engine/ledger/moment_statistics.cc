// Means and second moments. They are taken about the pilot's median, so a small spread keeps its digits.
#include <algorithm>
#include <cmath>

#include "engine/ledger/statistics.h"

namespace mcpi {
namespace {

using model::Gathering;

// A result, as its columns have it.
class Centred {
 public:
  Centred(const Grounds& grounds, int result)
      : grounds_(grounds), result_(result), own_(grounds.program().gathering.centred.at(result)) {}

  OfMeans centre() const { return {grounds_.learned(own_.values + Gathering::kCentre)}; }
  OfMeans scale() const { return {grounds_.learned(own_.values + Gathering::kScale)}; }

  // The mean of d.
  OfMeans offset() const {
    return own_.column >= 0 ? grounds_.weighted_mean(own_.column)
                            : (grounds_.plain_mean(result_) - centre()) * scale();
  }

  bool is_always_at_centre() const { return has_no_hits(grounds_.evidence.pooled.results[own_.column]); }

 private:
  const Grounds& grounds_;
  int result_;
  Gathering::Centred own_;
};

int product_of(const Grounds& grounds, int x, int y) {
  return grounds.program().gathering.products.at({std::min(x, y), std::max(x, y)});
}

// In the results' scales.
struct Comoment {
  Comoment(const Grounds& grounds, int x, int y) {
    const OfMeans first = Centred(grounds, x).offset();
    const OfMeans second = Centred(grounds, y).offset();
    moment = grounds.weighted_mean(product_of(grounds, x, y)) - first * second;
    second_order =
        std::pow(grounds.method.multiplier, 2) * grounds.error_of(first) * grounds.error_of(second);
  }

  OfMeans moment;
  double second_order;  // All the error that there is, where the first order vanishes as a fair coin's does.
};

bool shows_no_spread(const Grounds& grounds, int x) {
  return has_no_spread(grounds.evidence.pooled.results[x]) ||
         has_no_hits(grounds.evidence.pooled.results[product_of(grounds, x, x)]) ||
         !(Comoment(grounds, x, x).moment.value > 0);
}

void check_tail(const Grounds& grounds, int x, Influence& statistic) {
  constexpr u64 kFewSamples = 100;
  if (grounds.method.samples < kFewSamples) {
    statistic.doubt(
        Warning::Code::kFewHits,
        fmt::format("{} samples are too few to bound a spread; take more", grounds.method.samples),
        "samples");
    return;
  }
  const std::vector<Warning>& of_squares = grounds.results[product_of(grounds, x, x)].warnings;
  if (std::ranges::count(of_squares, Warning::Code::kHeavyTail, &Warning::code) == 0) return;
  statistic.doubt(
      Warning::Code::kHeavyTail,
      fmt::format("a few samples supply much of the spread of '{}', so its variance may not exist, and "
                  "the bound is unreliable. Take more, or measure the spread by quantiles",
                  grounds.name_of(x)),
      "samples");
}

double widest_deviation(const Grounds& grounds, int x) {
  const ValueRange range = grounds.facts.results[x].range;
  return range.high / 2 - range.low / 2;
}

Influence without_spread(const Grounds& grounds, int x, ValueRange limits) {
  Influence none;
  none.limits = limits;
  grounds.note_no_spread(x, none);
  return none;
}

}  // namespace

Influence plain_mean_of(const Grounds& grounds, int x) {
  Influence plain{grounds.plain_mean(x)};
  plain.is_plain = true;
  return plain;
}

Influence mean_of(const Grounds& grounds, int x) {
  if (grounds.program().log_weight < 0) return plain_mean_of(grounds, x);
  if (grounds.program().results[x].constant) return {{grounds.plain_mean(x).value}};
  const Centred centred(grounds, x);
  Influence mean{centred.centre() + centred.offset() / centred.scale()};
  mean.limits = grounds.facts.results[x].range;
  if (centred.is_always_at_centre()) grounds.note_no_spread(x, mean);
  return mean;
}

Influence covariance_of(const Grounds& grounds, int x, int y) {
  const ValueRange limits = x == y ? ValueRange{0, std::pow(widest_deviation(grounds, x), 2)} : ValueRange();
  for (const int each : {x, y}) {
    if (x == y ? shows_no_spread(grounds, x) : has_no_spread(grounds.evidence.pooled.results[each]))
      return without_spread(grounds, each, limits);
  }
  const Comoment scaled(grounds, x, y);
  const OfMeans first_scale = Centred(grounds, x).scale();
  const OfMeans second_scale = Centred(grounds, y).scale();
  Influence covariance{scaled.moment / first_scale / second_scale};
  covariance.limits = limits;
  const double reach = scaled.second_order / first_scale.value / second_scale.value;
  covariance.widen(reach, reach);
  if (x == y) check_tail(grounds, x, covariance);
  return covariance;
}

Influence deviation_of(const Grounds& grounds, int x) {
  const ValueRange limits{0, widest_deviation(grounds, x)};
  if (shows_no_spread(grounds, x)) return without_spread(grounds, x, limits);
  const Comoment scaled(grounds, x, x);
  Influence deviation{square_root(scaled.moment) / Centred(grounds, x).scale()};
  deviation.limits = limits;
  const double reach = deviation.value * scaled.second_order / scaled.moment.value / 2;
  deviation.widen(reach, reach);
  check_tail(grounds, x, deviation);
  return deviation;
}

Influence correlation_of(const Grounds& grounds, int x, int y) {
  for (const int each : {x, y}) {
    if (!shows_no_spread(grounds, each)) continue;
    Influence unknown = without_spread(grounds, each, {-1, 1});
    unknown.rest = {-1, 1};
    unknown.support = Support::kNone;
    return unknown;
  }
  const Comoment both(grounds, x, y);
  const OfMeans deviations =
      square_root(Comoment(grounds, x, x).moment) * square_root(Comoment(grounds, y, y).moment);
  OfMeans ratio = both.moment / deviations;
  ratio.value = std::clamp(ratio.value, -1.0, 1.0);
  Influence correlation{ratio};
  correlation.limits = {-1, 1};
  const double reach = both.second_order / deviations.value * (1 - ratio.value * ratio.value);
  correlation.widen(reach, reach);
  check_tail(grounds, x, correlation);
  if (correlation.warnings.empty()) check_tail(grounds, y, correlation);
  return correlation;
}

}  // namespace mcpi
