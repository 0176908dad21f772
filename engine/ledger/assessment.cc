#include "engine/ledger/assessment.h"

#include <algorithm>
#include <cmath>

#include "core/intervals.h"
#include "core/moments/tail.h"

namespace mcpi {
namespace {

// A relative change in a threshold changes a tail's probability by at most this many times as much. For a
// normal draw it is about the threshold's square.
constexpr double kMostTailSlope = 64;

class Assessor {
 public:
  Assessor(const model::Result& result, const ModelFacts::OfResult& facts, const Findings& findings,
           const BoundMethod& method)
      : indicator_(result.indicator),
        facts_(facts),
        samples_(findings.samples),
        independent_(findings.independent),
        extremes_(findings.extremes),
        method_(method),
        found_{{result.name, mean_of(result, samples_)}} {}

  Assessment run() && {
    if (counted()) {
      bound_by_count();
    } else if (has_no_spread(samples_)) {
      bound_by_range();
    } else if (method_.replicates != 0 && agree_to_rounding(independent_, samples_)) {
      bound_by_one_point();
    } else {
      method_.set_bound(found_.result, independent_.standard_error(), samples_.standard_error());
      if (method_.replicates > 2) allow_for_skew();
      check_tails();
      check_resolution();
    }
    check_underflow();
    check_hits();
    allow_for_uneven_integers();
    allow_for_rounding();
    return std::move(found_);
  }

 private:
  // `option` is the field of the request that the message advises a change to.
  void warn(Warning::Code code, std::string message, std::string option = "") {
    found_.warnings.push_back({code, found_.result.name, std::move(message), std::move(option)});
  }

  void warn(Warning warning) { warn(warning.code, std::move(warning.message), std::move(warning.option)); }

  // For a doubt that voids the bound, unless that is Wilson's.
  void doubt(Warning::Code code, std::string message, std::string option = "") {
    if (!counted()) found_.result.support = Support::kNone;
    warn(code, std::move(message), std::move(option));
  }

  bool counted() const { return indicator_ && method_.replicates == 0; }
  bool single() const { return method_.precision == Precision::kSingle; }
  const char* precision() const { return single() ? "single" : "double"; }
  double count() const { return static_cast<double>(samples_.count); }
  double one_point() const { return static_cast<double>(method_.replicates) / count(); }

  Interval share_of(u64 hits) const {
    return (method_.anytime ? anytime_interval : wilson_interval)(hits, samples_.count, method_.confidence);
  }

  void bound_by_count() {
    Result& result = found_.result;
    const Interval share = share_of(samples_.nonzero);
    result.standard_error = std::sqrt(result.value * (1 - result.value) / count());
    result.lower = share.lower;
    result.upper = share.upper;
    if (has_few_hits(samples_) || has_no_hits(samples_)) result.support = Support::kFewHits;
    if (has_no_spread(samples_)) found_.unseen = result.half_width();
  }

  // All that is known is how rare other values must be, and perhaps how far off they can lie.
  void bound_by_range() {
    Result& result = found_.result;
    const double share = std::max(share_of(0).upper, one_point());
    const auto reach = [&](double gap) { return std::isfinite(gap) ? share * std::max(gap, 0.0) : 0; };
    method_.set_bound(result, 0, 0);
    result.lower -= reach(result.value - facts_.range.low);
    result.upper += reach(facts_.range.high - result.value);
    result.support = Support::kNone;
    found_.unseen = result.half_width();
    if (has_no_hits(samples_)) return;
    warn(Warning::Code::kNoSpread,
         "every sample gave the same value, so they say nothing of the error; if it should vary, take more "
         "samples",
         "samples");
  }

  void bound_by_one_point() {
    Result& result = found_.result;
    found_.unseen = std::max(samples_.max * one_point() - samples_.min * one_point(),
                             independent_.max - independent_.min);
    method_.set_bound(result, 0, 0);
    result.lower -= found_.unseen;
    result.upper += found_.unseen;
    warn(Warning::Code::kNoSpread,
         "the replicates agree, so they show no error; the bound is only the weight of one point in each. A "
         "pseudo-random sampler would show one",
         "sampler");
  }

  // Where a peak or a tail skews the replicates, Student's t misses on that side and covers as little as
  // 0.89. So that side gains the first Cornish-Fisher term (Johnson, 1978). The two extreme replicates supply
  // nearly all of the third moment.
  void allow_for_skew() {
    const auto n = static_cast<double>(method_.replicates);
    const auto cubed = [&](double mean) {
      return std::pow((mean - independent_.mean) / independent_.standard_deviation(), 3);
    };
    const double skewness = (cubed(independent_.min) + cubed(independent_.max)) * n / ((n - 1) * (n - 2));
    const double errors = skewness * (2 * method_.multiplier * method_.multiplier + 1) / (6 * std::sqrt(n));
    Result& result = found_.result;
    if (result.standard_error > 0)
      (errors > 0 ? result.upper : result.lower) += errors * result.standard_error;
  }

  // Unlike the measured rounding, this covers a threshold that has moved by a few cells.
  double rounding() const {
    if (has_no_spread(samples_)) return facts_.rounding;
    double size = std::hypot(samples_.mean, samples_.standard_deviation());
    if (indicator_) size = std::min(size, kMostTailSlope * samples_.mean);
    return std::max(facts_.ulps * epsilon(method_.precision) * size, facts_.rounding);
  }

  void check_resolution() {
    const double finest = 0x1p-32 * samples_.standard_deviation();
    const double half_width = found_.result.half_width();
    if (half_width >= rounding() && half_width < finest) {
      warn(Warning::Code::kResolution,
           "the sampling error is finer than the 32-bit coordinates, whose error the bound leaves out; trust "
           "no digit below 2^-32 of the values' spread");
      found_.warnings.back().moot_above = finest;
    }
  }

  // More samples do not reduce rounding, so a bound never goes below it, and a finer tolerance is never met.
  void allow_for_rounding() {
    Result& result = found_.result;
    const double least = found_.rounding = rounding();
    if (result.half_width() >= least) return;
    found_.unseen = std::max(found_.unseen, least);
    result.lower -= least;
    result.upper += least;
    warn(rounding_warning(method_.precision));
    found_.warnings.back().moot_above = result.half_width();
  }

  void check_hits() {
    const u64 misses = samples_.count - samples_.nonzero;
    const auto few = [&](u64 count, std::string_view did) {
      doubt(Warning::Code::kFewHits,
            fmt::format("{} of {} samples {}, so the bound is rough; take more{}",
                        count == 0 ? "none" : fmt::format("only {}", count), samples_.count, did,
                        indicator_ ? "" : ", or narrow the ranges to where it is not 0"),
            "samples");
    };
    if (has_no_hits(samples_) && indicator_) {
      doubt(
          Warning::Code::kNoHits,
          fmt::format("nothing was hit in {} samples, so there is only an upper bound; take more to lower it",
                      samples_.count),
          "samples");
    } else if (has_no_hits(samples_)) {
      doubt(Warning::Code::kNoHits,
            fmt::format("all {} samples gave 0: nothing was hit, or every value underflowed. The result may "
                        "be anything "
                        "that they missed; narrow the ranges to where it is not 0, or take more",
                        samples_.count),
            "samples");
    } else if (has_few_hits(samples_)) {
      few(samples_.nonzero, "hit");
    } else if (indicator_ && misses < kFewHits) {
      few(misses, "missed");
    }
    const u64 rarer = indicator_ ? std::min(samples_.nonzero, misses) : samples_.nonzero;
    if (rarer > 0 && static_cast<double>(rarer) < kRarestEvent * count()) warn(rare_event_warning());
  }

  void check_tails() {
    if (indicator_) return;
    Result& result = found_.result;
    const TailVerdict tails =
        judge_tails(samples_, extremes_, facts_.range, result.standard_error, method_.replicates != 0);
    result.lower = std::min(result.lower, result.value - tails.least_below) - tails.unmet.below;
    result.upper = std::max(result.upper, result.value + tails.least_above) + tails.unmet.above;
    result.long_tail = tails.is_long;
    if (!tails.heavy) return;
    doubt(Warning::Code::kHeavyTail,
          "the tail is heavy: a few samples supply much of the variance, so the bound is unreliable. Take "
          "more, narrow the ranges to a peak, change variables at a singularity, or draw nearer the tail and "
          "weight the samples",
          "samples");
  }

  void check_underflow() {
    if (indicator_) return;
    if (underflows(samples_, method_.precision) || (has_no_hits(samples_) && facts_.underflows)) {
      doubt(Warning::Code::kUnderflow,
            fmt::format("the values underflow {} precision, so they lose digits or become 0; scale them up",
                        precision()));
    }
  }

  void allow_for_uneven_integers() {
    Result& result = found_.result;
    const double most_bias =
        indicator_ ? facts_.unevenness : facts_.unevenness * samples_.max - facts_.unevenness * samples_.min;
    const bool may_hide_values = has_no_spread(samples_) && facts_.unevenness > 0;
    if (most_bias <= result.half_width() && !may_hide_values) return;
    found_.unseen += most_bias;
    result.lower -= most_bias;
    result.upper += most_bias;
    warn(Warning::Code::kResolution,
         "it rests on the last digits of an integer() that is too wide for one 32-bit coordinate, and their "
         "bias sets the "
         "bound; join two narrower draws, as in 1e6 * integer(0, 999999) + integer(0, 999999)");
  }

  bool indicator_;
  const ModelFacts::OfResult& facts_;
  const Moments& samples_;
  const Moments& independent_;
  const Extremes& extremes_;
  const BoundMethod& method_;
  Assessment found_;
};

}  // namespace

void BoundMethod::set_bound(Result& result, double standard_error, double plain_error) const {
  result.standard_error = standard_error;
  result.lower = result.value - multiplier * standard_error;
  result.upper = result.value + multiplier * standard_error;
  if (replicates == 0) return;

  // The variance of values near 1e-200 or 1e200 does not fit a double, and is left out.
  const double variance = standard_error * standard_error * static_cast<double>(replicates);
  if (standard_error == 0 || std::isnormal(variance)) result.replicate_variance = variance;
  if (standard_error > 0) result.gain = std::pow(plain_error / standard_error, 2);
}

Warning rare_event_warning() {
  return {Warning::Code::kResolution, "",
          fmt::format(
              "it rests on an event rarer than {}, which 32-bit coordinates may not resolve; draw nearer to "
              "the event, and weight the samples",
              kRarestEvent)};
}

Warning rounding_warning(Precision precision) {
  const bool single = precision == Precision::kSingle;
  return {Warning::Code::kResolution, "",
          fmt::format("the rounding of {} precision outweighs the sampling error, and sets the bound; {}",
                      single ? "single" : "double",
                      single ? "use double" : "subtract what is known of the value in the model"),
          single ? "precision" : ""};
}

double mean_of(const model::Result& result, const Moments& moments) {
  return result.indicator ? static_cast<double>(moments.nonzero) / static_cast<double>(moments.count)
                          : moments.mean;
}

Assessment assess(const model::Result& result, const ModelFacts::OfResult& facts, const Findings& findings,
                  const BoundMethod& method) {
  return Assessor(result, facts, findings, method).run();
}

}  // namespace mcpi
