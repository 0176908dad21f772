// A histogram's bin holds a share of the samples or of their weight, or else a part of an integral.
#include <algorithm>
#include <cmath>

#include "engine/ledger/statistics.h"

namespace mcpi {

HistogramBins::HistogramBins(const Grounds& grounds, int histogram)
    : grounds_(grounds),
      histogram_(grounds.program().histograms[histogram]),
      binning_(grounds.program().binnings[grounds.program().gathering.histograms[histogram]]),
      scale_(grounds.learned(binning_.rule)) {
  for (u32 bin = 0; bin < binning_.bins; ++bin)
    all_ += grounds.evidence.bins.totals[binning_.first_bin + bin];
  const int weight = grounds.program().gathering.weight;
  const double mean_weight = weight < 0 ? 1 : grounds.plain_mean(weight).value;
  const double whole =
      histogram_.integrand < 0 ? all_.weight : static_cast<double>(grounds.method.samples) * mean_weight;
  if (std::isnormal(whole)) per_weight_ = 1 / whole / scale_;
}

// Of two short decimals, this gives the doubles nearest to the decimals between them, 0 among them.
std::vector<double> HistogramBins::edges() const {
  const EvenRule rule = binning_.even_rule(grounds_.problem.model.values.data());
  std::vector<double> all;
  for (int edge = 0; edge <= histogram_.bins; ++edge) {
    const long double sum = static_cast<long double>(rule.low) * (histogram_.bins - edge) +
                            static_cast<long double>(rule.high) * edge;
    const auto value = static_cast<double>(sum / histogram_.bins);
    all.push_back(std::abs(value) * rule.scale < 1e-11 && edge % histogram_.bins != 0 ? 0 : value);
  }
  return all;
}

Influence HistogramBins::bin(int index) const {
  const BoundMethod& method = grounds_.method;
  const BinTotal& total = grounds_.evidence.bins.totals[binning_.first_bin + index];
  const auto samples = static_cast<double>(method.samples);
  const bool is_share = histogram_.integrand < 0;
  Influence found{{is_share && all_.weight > 0 ? total.weight / all_.weight : total.weight * per_weight_}};
  found.support = Support::kFull;
  if (is_share) found.limits = {0, 1};

  const double share = found.value;
  const double squares = is_share ? total.squares * (1 - 2 * share) + all_.squares * share * share
                                  : total.squares - total.weight / samples * total.weight;
  found.rest_error = found.rest_plain_error = std::sqrt(std::max(squares, 0.0)) * per_weight_;
  if (method.replicates != 0) {
    const auto replicates = static_cast<double>(method.replicates);
    const double spread = std::sqrt(grounds_.evidence.bins.between[binning_.first_bin + index].variance());
    // Replicates may all have the same count by chance, so each is allowed half a point at least.
    const double half_point = weight_at_edges(index) / 2 * replicates * per_weight_;
    found.rest_error =
        std::max(is_share ? spread : spread * samples * per_weight_, half_point) / std::sqrt(replicates);
  }
  found.widen(method.multiplier * found.rest_error, method.multiplier * found.rest_error);

  if (!binning_.is_weighted()) {
    bound_by_count(total, found);
  } else {
    allow_for_few_weights(total, found);
  }
  const int weight = grounds_.program().gathering.weight;
  if (weight >= 0 && per_weight_ > 0)
    found.slopes = {{weight, is_share ? 0 : -found.value / grounds_.plain_mean(weight).value}};
  allow_for_rounding(total, found);
  return found;
}

// Of one sample. Weights may rise toward a bin's edge, where the count is in doubt.
double HistogramBins::weight_at_edges(int index) const {
  const auto usual = [this](int bin) {
    const BinTotal& total =
        grounds_.evidence.bins.totals[binning_.first_bin + std::clamp(bin, 0, histogram_.bins + 1)];
    return std::sqrt(total.squares / std::max(total.count, 1.0));
  };
  return std::max(usual(index), std::sqrt(usual(index) * std::max(usual(index - 1), usual(index + 1))));
}

void HistogramBins::bound_by_count(const BinTotal& total, Influence& bin) const {
  const BoundMethod& method = grounds_.method;
  const auto hits = static_cast<u64>(std::clamp(total.count, 0.0, static_cast<double>(method.samples)));
  if (method.anytime) {
    bin.rest = anytime_interval(hits, method.samples, method.confidence);
  } else if (std::min(hits, method.samples - hits) < kFewHits) {
    bin.rest = poisson_interval(hits, method.samples, method.confidence);
  } else if (method.replicates == 0) {
    bin.rest = wilson_interval(hits, method.samples, method.confidence);
  }
  if (has_no_spread(grounds_.evidence.pooled.results[histogram_.x]) && hits > 0)
    bin.warn(Warning::Code::kNoSpread,
             fmt::format("every sample gave '{}' the same value", grounds_.name_of(histogram_.x)));
}

// The weights that a bin has not met may be as large as any.
void HistogramBins::allow_for_few_weights(const BinTotal& total, Influence& bin) const {
  const Moments& weights = grounds_.evidence.pooled.results[binning_.weight];
  const double largest = std::max(-weights.min, weights.max) * scale_;
  if (largest > kLargestBinWeight) {
    bin.rest = {-kInfinity, kInfinity};
    bin.doubt(
        Warning::Code::kHeavyTail,
        "a sample's weight is a trillion times any that the pilot met, so the bins can't hold it; narrow the "
        "ranges to the peak, or draw nearer to it");
    return;
  }
  const bool has_both_signs = weights.min < 0 && weights.max > 0;
  if ((has_both_signs ? total.count : total.effective_count()) < kFewHits) {
    const u64 samples = grounds_.method.samples;
    const double unmet = poisson_interval(0, samples, grounds_.method.confidence).upper *
                         static_cast<double>(samples) * per_weight_ * scale_;
    bin.widen(unmet * std::max(-weights.min, 0.0), unmet * std::max(weights.max, 0.0));
    bin.doubt(Warning::Code::kFewHits,
              "few samples of weight fell in this bin, so its bound is rough; take more", "samples");
  }
  const std::vector<Warning>& of_weights = grounds_.results[binning_.weight].warnings;
  const auto heavy = std::ranges::find(of_weights, Warning::Code::kHeavyTail, &Warning::code);
  if (heavy != of_weights.end() && histogram_.integrand >= 0 && total.squares > all_.squares / binning_.bins)
    bin.doubt(heavy->code, heavy->message, heavy->option);
}

// A value's rounding moves the edges, a coordinate has 2^32 cells, and weights are kept in fixed point.
void HistogramBins::allow_for_rounding(const BinTotal& total, Influence& bin) const {
  const ModelFacts::OfResult& facts = grounds_.facts.results[histogram_.x];
  const double edges_moved =
      2 * facts.rounding * binning_.even_rule(grounds_.problem.model.values.data()).scale;
  double reach = std::abs(bin.value) *
                 (edges_moved + epsilon(grounds_.method.precision) + rounding_of_weights(grounds_));
  if (histogram_.integrand < 0) reach += 0x1p-32 + facts.unevenness;
  if (binning_.is_weighted()) reach += total.count * WeightSum::unit(0) * per_weight_;
  bin.widen(reach, reach);
  if (edges_moved > 0.5) bin.warnings.push_back(rounding_warning(grounds_.method.precision));
}

}  // namespace mcpi
