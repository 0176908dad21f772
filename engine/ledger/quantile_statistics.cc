// A quantile's bound inverts the one on the share of samples at or below it.
#include <algorithm>
#include <cmath>

#include "core/bins/binned_values.h"
#include "engine/ledger/statistics.h"

namespace mcpi {
namespace {

// A mean of excesses is skewed, so it needs more of them than a count does.
constexpr double kFewExcesses = 100;

// A run with a tolerance looks again and again, and stops as soon as a bound closes on an atom or falls to
// one side of a gap. So the bound keeps a wider margin from where it would leap.
constexpr double kMarginFromLeaps = 1.75;
constexpr double kLeap = 4;  // In widths.

class QuantileReader {
 public:
  QuantileReader(const Grounds& grounds, int x, double share)
      : grounds_(grounds),
        x_(x),
        share_(share),
        own_(grounds.program().gathering.quantiles.at({x, share})),
        binning_(grounds.program().binnings[own_.binning]),
        rule_(binning_.quantile_rule(grounds.problem.model.values.data())),
        values_(rule_, std::span(grounds.evidence.bins.totals).subspan(binning_.first_bin, binning_.bins)),
        rank_(share * values_.all().weight * (1 - 0x1p-51)),  // A whole rank must not round up.
        below_(values_.up_to(rank_)),
        above_(values_.past(rank_)) {}

  Influence quantile() const {
    Influence found{{values_.value_at(rank_)}};
    found.limits = grounds_.facts.results[x_].range;
    if (has_one_value()) {
      grounds_.note_no_spread(x_, found);
      return found;
    }
    found.support = Support::kFull;
    found.may_be_sharp = true;
    if (binning_.is_weighted()) found.slopes = {{binning_.weight, 0}};  // For its doubts.
    found.rest = within(rank_reach());
    const Interval wider = within(kMarginFromLeaps * rank_reach());
    if (wider.upper - wider.lower > kLeap * (found.rest.upper - found.rest.lower)) found.rest = wider;
    const double width = found.rest.upper - found.rest.lower;
    if (std::isfinite(width)) {
      found.rest_error = width / 2 / grounds_.method.multiplier;
      found.rest_plain_error = found.rest_error * plain_rank_error() / rank_error();
    }
    check_count(std::min(below_.effective_count(), above_.effective_count()), kFewHits, found);
    allow_for_rounding(found);
    return found;
  }

  // It is q + mean(max(x - q, 0)) / (1 - p). The column has that mean at the bins' centre, and the bins carry
  // it from there to q. To first order, the error of q cancels.
  Influence shortfall() const {
    Influence at = quantile();
    if (has_one_value() || at.value >= at.limits.high || !(values_.all().weight > 0)) return at;
    const double tail = (1 - share_) * values_.all().weight;
    const BinnedValues::Area area = values_.area_between(rule_.centre, at.value);
    const OfMeans excess = grounds_.weighted_mean(own_.excess);
    Influence found{{std::max(at.value + excess.value / (1 - share_) - area.size / tail, at.value)}};
    found.limits = at.limits;
    found.support = Support::kFull;

    // A centre above the quantile leaves the column fewer excesses, and too small an error.
    const double more = values_.weight_above(at.value) / values_.weight_above(rule_.centre);
    found.follow(excess, (std::isfinite(more) ? std::sqrt(std::max(more, 1.0)) : 1) / (1 - share_));
    const double second_order =
        std::max(at.value - at.rest.lower, at.rest.upper - at.value) * rank_reach() / 2;
    found.widen(area.doubt / tail, (area.doubt + second_order) / tail);
    if (above_.effective_count() < kFewHits) found.rest.upper = kInfinity;
    check_count(above_.effective_count(), kFewExcesses, found);
    allow_for_rounding(found);
    return found;
  }

 private:
  bool has_one_value() const {
    const BinTotal& all = values_.all();
    return binning_.is_weighted() ? all.least == all.greatest
                                  : has_no_spread(grounds_.evidence.pooled.results[x_]);
  }

  // The weight of one in the nearer tail.
  double one_sample() const {
    const BinTotal& tail = share_ > 0.5 ? above_ : below_;
    return tail.weight > 0 ? tail.squares / tail.weight : 1;
  }

  // A change of variables reaches rare values by coordinates that are not rare.
  bool is_adapted() const { return binning_.is_weighted() && !grounds_.program().has_evidence; }

  double plain_rank_error() const {
    return std::sqrt(below_.squares * std::pow(1 - share_, 2) + above_.squares * std::pow(share_, 2));
  }

  // Replicates may all have the same count by chance, so each is allowed half a point at least.
  double rank_error() const {
    if (grounds_.method.replicates == 0) return plain_rank_error();
    const auto replicates = static_cast<double>(grounds_.method.replicates);
    const Spread* upper_edge = &grounds_.evidence.bins.between[binning_.first_bin + values_.bin_at(rank_)];
    const double variance = std::max(upper_edge->variance(), std::prev(upper_edge)->variance());
    return std::max(values_.all().weight * std::sqrt(variance / replicates),
                    one_sample() * std::sqrt(replicates) / 2);
  }

  // A coordinate has 2^32 cells, which no count makes finer.
  double rank_reach() const {
    return grounds_.method.multiplier * rank_error() + one_sample() +
           values_.all().weight * ((is_adapted() ? 0 : 0x1p-32) + grounds_.facts.results[x_].unevenness +
                                   std::min(share_, 1 - share_) * rounding_of_weights(grounds_));
  }

  Interval within(double reach) const {
    return {values_.range_at(rank_ - reach).lower, values_.range_at(rank_ + reach).upper};
  }

  void check_count(double beyond, double enough, Influence& found) const {
    if (beyond < enough) {
      found.doubt(
          Warning::Code::kFewHits,
          fmt::format(
              "only about {:.0f} of {} samples lie beyond the quantile, so the bound is rough; take more",
              beyond, grounds_.method.samples),
          "samples");
    } else if (std::isinf(found.rest.lower) || std::isinf(found.rest.upper)) {
      found.doubt(
          Warning::Code::kFewHits,
          "the bound reaches past the samples that were kept near the quantile; take more, or another seed",
          "samples");
    }
    if (std::min(share_, 1 - share_) < kRarestEvent && !is_adapted())
      found.warnings.push_back(rare_event_warning());
  }

  // Rounded values form atoms of their own, on which a bound would close.
  void allow_for_rounding(Influence& found) const {
    constexpr double kFewUlps = 1 << 20;
    const Precision precision = grounds_.method.precision;
    const double ulp = epsilon(precision) * std::abs(found.value);
    const bool is_coarse = grounds_.evidence.pooled.results[x_].standard_deviation() <
                           kFewUlps * epsilon(Precision::kDouble) * std::abs(found.value);
    const double rounding = std::max(2 * grounds_.facts.results[x_].rounding, is_coarse ? ulp : 0);
    const double sampling =
        (found.rest.upper - found.rest.lower) / 2 + grounds_.method.multiplier * grounds_.error_of(found);
    found.widen(rounding, rounding);
    if (rounding > sampling) found.warnings.push_back(rounding_warning(precision));
  }

  const Grounds& grounds_;
  int x_;
  double share_;
  model::Gathering::Quantile own_;
  const Binning& binning_;
  QuantileRule rule_;
  BinnedValues values_;
  double rank_;
  BinTotal below_;
  BinTotal above_;
};

}  // namespace

Influence quantile_of(const Grounds& grounds, int x, double share) {
  return QuantileReader(grounds, x, share).quantile();
}

Influence shortfall_of(const Grounds& grounds, int x, double share) {
  return QuantileReader(grounds, x, share).shortfall();
}

}  // namespace mcpi
