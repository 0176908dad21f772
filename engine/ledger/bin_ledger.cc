#include "engine/ledger/bin_ledger.h"

#include <array>
#include <cmath>
#include <numeric>

#include "engine/ledger/ledger.h"

namespace mcpi {
namespace {

constexpr std::array kTotalReals = {&BinTotal::count, &BinTotal::weight, &BinTotal::squares, &BinTotal::least,
                                    &BinTotal::greatest};

// Calls `visit` on each real number that a quasi-random run saves.
template <class Totals, class Evidence, class Growing, class Visit>
void visit_reals(Totals& ended, Evidence& settled, Growing& growing, Visit visit) {
  for (auto* totals : {&ended, &settled.totals}) {
    for (auto& total : *totals) {
      for (const auto real : kTotalReals) visit(total.*real);
    }
  }
  for (auto& spread : settled.between) {
    visit(spread.mean);
    visit(spread.squares);
  }
  for (auto& weights : growing) std::ranges::for_each(weights, visit);
}

}  // namespace

BinLedger::BinLedger(const ModelProblem& problem, const Layout& layout)
    : program_(problem.model.program),
      values_(problem.model.values),
      tile_(problem.tile_samples),
      layout_(layout),
      sizes_(program_.binnings),
      whole_tiles_(sizes_.words()) {
  if (!layout.quasi_random() || sizes_.bins == 0) return;
  growing_.assign(layout.replicates(), std::vector<double>(sizes_.bins));
  ended_.resize(sizes_.bins);
}

void BinLedger::add(const Slice& slice, const Tally& tally, u32 replicate) {
  require_of_tally(tally.bins.size() == sizes_.words() * slice.replicates);
  const auto words = std::span(tally.bins).subspan(replicate * sizes_.words(), sizes_.words());
  unfinished_tile_.clear();
  if (slice.end % tile_ != 0) {
    unfinished_tile_.assign(words.begin(), words.end());
    return;
  }
  sizes_.split(whole_tiles_).merge(words);
  sizes_.split(whole_tiles_).carry(program_.binnings);
}

std::vector<BinTotal> BinLedger::this_turn() const {
  std::vector<u64> all = whole_tiles_;
  const BinWords words = sizes_.split(all);
  if (!unfinished_tile_.empty()) words.merge(unfinished_tile_);
  words.carry(program_.binnings);
  return read_bins(program_.binnings, values_, words);
}

void BinLedger::end_turn(const Layout::Turn& turn) {
  if (sizes_.bins == 0) return;
  const std::vector<BinTotal> added = this_turn();
  std::ranges::fill(whole_tiles_, 0);
  unfinished_tile_.clear();

  const bool is_grown = growing_.empty();
  const bool began_again = turn.from < tile_;
  if (!is_grown && began_again && turn.replicate == 0) std::ranges::fill(ended_, BinTotal());
  std::vector<double> of_a_new_replicate(sizes_.bins);
  std::vector<double>& weights = is_grown ? of_a_new_replicate : growing_[turn.replicate];
  for (u32 bin = 0; bin < sizes_.bins; ++bin) {
    ended_[bin] += added[bin];
    weights[bin] = added[bin].weight + (began_again ? 0 : weights[bin]);
  }
  if (turn.replicate + 1 < growing_.size()) return;

  settled_.totals = ended_;
  if (is_grown) {
    settle(weights, turn.to);
    return;
  }
  settled_.between.assign(sizes_.bins, {});
  for (const std::vector<double>& each : growing_) settle(each, turn.to);
  if (turn.to == layout_.max_points()) growing_.clear();
}

void BinLedger::settle(std::span<const double> weights, u64 points) {
  for (const Binning& binning : program_.binnings) {
    const std::span<const double> own = weights.subspan(binning.first_bin, binning.bins);
    const bool is_integral = binning.is_weighted() && binning.weight != program_.gathering.weight;
    const double whole =
        is_integral ? static_cast<double>(points) : std::accumulate(own.begin(), own.end(), 0.0);
    double part = 0;
    for (u32 bin = 0; bin < binning.bins; ++bin) {
      part = own[bin] + (binning.is_even() ? 0 : part);
      settled_.between[binning.first_bin + bin].add(whole > 0 ? part / whole : 0);
    }
  }
}

BinEvidence BinLedger::evidence() const {
  return layout_.quasi_random() ? settled_ : BinEvidence{this_turn()};
}

void BinLedger::save(Records& state) const {
  if (sizes_.bins == 0) return;
  ByteWriter& out = state.write(Tag::kBins);
  for (const u64 word : whole_tiles_) out.word(word);
  visit_reals(ended_, settled_, growing_, [&](double real) { out.real(real); });
}

void BinLedger::restore(u64 position, const Records& state) {
  if (sizes_.bins == 0) return;
  const bool is_growing = position < layout_.grown();
  if (!is_growing) growing_.clear();
  settled_.totals.resize(ended_.size());
  settled_.between.assign(ended_.size(),
                          {is_growing ? layout_.replicates() : layout_.turn_at(position).replicate});

  ByteReader in = state.read(Tag::kBins);
  for (u64& word : whole_tiles_) word = in.word();
  visit_reals(ended_, settled_, growing_, [&](double& real) {
    real = in.real();
    require_of_state(!std::isnan(real), "a bin holds no number");
  });
  in.require_done();
}

}  // namespace mcpi
