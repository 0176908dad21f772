#include "engine/ledger/pi_ledger.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/intervals.h"

namespace mcpi {
namespace {

constexpr double kSquare = 4;  // The area of the square around the unit circle.
constexpr u64 kEnoughHits = 10;

}  // namespace

void PiLedger::add(const Slice& slice, const Tally& tally) {
  const bool together = position_ < layout_.grown();
  position_ += slice.samples();
  if (!layout_.quasi_random()) {
    hits_ += tally.hits.at(0);
    return;
  }

  const bool full = slice.end == layout_.max_points();
  const bool settles = together ? std::has_single_bit(slice.end) : full;
  if (settles && together) {
    hits_ = 0;
    replicate_hits_ = {};
  }
  for (u32 r = 0; r < slice.replicates; ++r) {
    u64& hits = growing_.at(together ? r : 0);
    hits += tally.hits.at(r);
    if (settles) {
      hits_ += hits;
      replicate_hits_.add(static_cast<double>(hits));
    }
    if (full) hits = 0;
  }
}

Summary PiLedger::summarize(double confidence, bool anytime) const {
  Summary summary{
      .samples = layout_.round_down(position_), .hits = hits_, .replicates = replicate_hits_.count};
  if (summary.samples == 0) return summary;

  summary.results = {{"pi", kSquare * static_cast<double>(hits_) / static_cast<double>(summary.samples)}};
  if (hits_ < kEnoughHits) summary.results[0].support = Support::kFewHits;
  if (layout_.quasi_random()) {
    bound_by_replicates(summary, confidence);
  } else {
    bound_by_count(summary, confidence, anytime);
  }
  return summary;
}

void PiLedger::bound_by_count(Summary& summary, double confidence, bool anytime) const {
  Result& pi = summary.results[0];
  const Interval share = (anytime ? anytime_interval : wilson_interval)(hits_, summary.samples, confidence);
  pi.standard_error = std::sqrt(pi.value * (kSquare - pi.value) / static_cast<double>(summary.samples));
  pi.lower = kSquare * share.lower;
  pi.upper = kSquare * share.upper;

  if (std::min(hits_, summary.samples - hits_) < kEnoughHits) {
    summary.warnings.push_back(
        {Warning::Code::kFewHits, pi.name,
         fmt::format("with {} inside the circle and {} outside, the bound is rough; take more samples", hits_,
                     summary.samples - hits_),
         "samples"});
  }
}

void PiLedger::bound_by_replicates(Summary& summary, double confidence) const {
  Result& pi = summary.results[0];
  const auto replicates = static_cast<double>(summary.replicates);
  const double points = static_cast<double>(summary.samples) / replicates;
  const double one_hit = kSquare / points;
  const double variance = replicate_hits_.variance() * one_hit * one_hit;
  pi.replicate_variance = variance;
  pi.standard_error = std::sqrt(variance / replicates);

  double reach = one_hit;
  if (variance > 0) {
    reach = student_multiplier(confidence, summary.replicates - 1) * pi.standard_error;
    pi.gain = pi.value * (kSquare - pi.value) / points / variance;
  } else {
    summary.warnings.push_back({Warning::Code::kNoSpread, pi.name,
                                "the replicates agree exactly, so they show no error; the bound is only the "
                                "weight of one point in each. Take more samples",
                                "samples"});
  }
  pi.lower = pi.value - reach;
  pi.upper = pi.value + reach;
  warn_of_few_replicates(summary);
}

void PiLedger::save(Records& state) const {
  ByteWriter& out = state.write(Tag::kSums);
  out.word(position_);
  out.word(hits_);
  if (!layout_.quasi_random()) return;
  out.real(replicate_hits_.mean);
  out.real(replicate_hits_.squares);
  for (const u64 hits : growing_) out.word(hits);
}

void PiLedger::restore(const Records& state) {
  ByteReader in = state.read(Tag::kSums);
  position_ = in.word();
  hits_ = in.word();
  const u64 samples = layout_.round_down(position_);
  require_of_state(hits_ <= samples, "it has more hits than samples");
  if (layout_.quasi_random()) restore_replicates(samples, in);
  in.require_done();
}

void PiLedger::restore_replicates(u64 samples, ByteReader& in) {
  const bool together = position_ < layout_.grown();
  const auto points = static_cast<double>(layout_.max_points());
  Spread& spread = replicate_hits_;
  if (samples > 0) spread.count = together ? layout_.replicates() : samples / layout_.max_points();
  spread.mean = in.real();
  spread.squares = in.real();
  require_of_state(spread.mean >= 0 && spread.mean <= points && spread.squares >= 0 &&
                       spread.squares <= points * static_cast<double>(samples),
                   "its replicates have an impossible spread");

  require_of_state(!together || position_ % layout_.replicates() == 0, "its replicates differ in length");
  const u64 growing_points = together ? position_ / layout_.replicates() : position_ - samples;
  for (u64& hits : growing_) {
    hits = in.word();
    const bool in_use = together || &hits == growing_.data();
    require_of_state(hits <= (in_use ? growing_points : 0), "a replicate has more hits than points");
  }
}

}  // namespace mcpi
