// What the weights of `log_weight` say, and when they say too little.
#include <cmath>

#include "engine/ledger/statistics.h"

namespace mcpi {
namespace {

// With fewer, the weights' own spread is not known, and the run may have missed most of the mass.
constexpr double kFewEffectiveSamples = 100;

const Moments& weights_in(const Grounds& grounds) {
  return grounds.evidence.pooled.results[grounds.program().gathering.weight];
}

double largest_log_weight(const Grounds& grounds) {
  return grounds.evidence.pooled.results[grounds.program().log_weight].max;
}

double weighing(const Grounds& grounds, model::Gathering::Weighing which) {
  return grounds.learned(grounds.program().gathering.weighing + which);
}

bool was_capped(const Grounds& grounds) {
  return largest_log_weight(grounds) - weighing(grounds, model::Gathering::kShift) >
         weighing(grounds, model::Gathering::kCap);
}

// The pilot's weights and the run's may be so unlike that the run's overflow or underflow.
bool is_out_of_scale(const Grounds& grounds) {
  const double largest = weights_in(grounds).max;
  const bool has_bins = !grounds.program().binnings.empty();
  return was_capped(grounds) || largest < 1 / kLargestBinWeight || (has_bins && largest > kLargestBinWeight);
}

}  // namespace

double rounding_of_weights(const Grounds& grounds) {
  const int log_weight = grounds.program().log_weight;
  if (log_weight < 0 || grounds.program().results[log_weight].constant) return 0;
  return epsilon(grounds.method.precision) * std::abs(weighing(grounds, model::Gathering::kShift));
}

Influence log_evidence_of(const Grounds& grounds) {
  const OfMeans mean = grounds.plain_mean(grounds.program().gathering.weight);
  if (was_capped(grounds) || !std::isnormal(mean.value))
    return {{largest_log_weight(grounds) - std::log(static_cast<double>(grounds.method.samples))}};
  const double shift = weighing(grounds, model::Gathering::kShift);
  Influence evidence{OfMeans{shift + std::log(mean.value)}.follow(mean, 1 / mean.value)};
  evidence.widen(rounding_of_weights(grounds), rounding_of_weights(grounds));
  return evidence;
}

double effective_samples(const Grounds& grounds) {
  const Moments& weights = weights_in(grounds);
  if (was_capped(grounds) || !std::isnormal(weights.mean)) return 1;
  const auto count = static_cast<double>(weights.count);
  return count / (1 + weights.squares / count * std::pow(weights.unit() / weights.mean, 2));
}

std::optional<Warning> doubt_about_weights(const Grounds& grounds) {
  const double effective = effective_samples(grounds);
  if (effective >= kFewEffectiveSamples && !is_out_of_scale(grounds)) return std::nullopt;
  const std::string cause = effective < kFewEffectiveSamples
                                ? fmt::format("the weight of {} samples is worth only about {:.0f} of them",
                                              grounds.method.samples, effective)
                                : "the weights are far from any that the pilot met";
  return Warning{
      Warning::Code::kUnevenWeights, "",
      cause + ", so no bound can be trusted; draw nearer to where the weight lies, or take more samples",
      "samples"};
}

std::optional<Error> lack_of_weight(const Grounds& grounds) {
  if (largest_log_weight(grounds) > model::kLeastLogWeight) return std::nullopt;
  return Error(
      Error::Kind::kBadInput,
      fmt::format("all {} samples have a log_weight of -inf, so they have no distribution; draw nearer to "
                  "where it is finite, or take more",
                  grounds.method.samples));
}

}  // namespace mcpi
