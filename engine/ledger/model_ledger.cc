#include "engine/ledger/model_ledger.h"

#include <bit>

#include "engine/request.h"
#include "engine/state/saved_moments.h"

namespace mcpi {
namespace {

std::optional<NotFinite> first_not_finite(const ModelMoments& moments, u64 replicate) {
  const auto first = std::ranges::min_element(moments.results, {}, &Moments::first_not_finite);
  if (first->first_not_finite == kAllFinite) return std::nullopt;
  return NotFinite{replicate, first->first_not_finite, static_cast<int>(first - moments.results.begin())};
}

}  // namespace

void ModelLedger::add(const Slice& slice, const Tally& tally) {
  require_of_tally(tally.moments.size() == tally.levels.size() * facts_.results.size() &&
                   tally.co_moments.size() == tally.levels.size() * problem_.pairs.size());
  tails_.add(slice, tally);
  std::size_t block = 0;
  for (u32 r = 0; r < slice.replicates; ++r) {
    const Layout::Turn turn = layout_.turn_at(position_);
    add_blocks(slice, turn.replicate, tally, block);
    if (not_finite_) return;
    bins_.add(slice, tally, r);
    if (slice.end == turn.to) end_turn(turn);
    position_ += slice.end - turn.point;
  }
  require_of_tally(block == tally.levels.size());
  if (layout_.quasi_random() && position_ == layout_.round_down(position_)) tails_.settle();
}

// Takes one replicate's blocks, from `block` on.
void ModelLedger::add_blocks(const Slice& slice, u64 replicate, const Tally& tally, std::size_t& block) {
  unfinished_tile_ = {};
  u64 point = slice.begin;
  for (; point < slice.end && block < tally.levels.size(); ++block) {
    ModelMoments moments = tally.block(block);
    not_finite_ = first_not_finite(moments, replicate);
    if (not_finite_) return;
    const u64 count = moments.results[0].count;
    point += count;
    if (count == problem_.tile_samples << tally.levels[block]) {
      tiles_.push(std::move(moments), tally.levels[block]);
    } else {
      require_of_tally(count < problem_.tile_samples && point == slice.end);
      unfinished_tile_ = std::move(moments);
    }
  }
  require_of_tally(point == slice.end);
}

void ModelLedger::end_turn(const Layout::Turn& turn) {
  bins_.end_turn(turn);
  ModelMoments added = std::exchange(tiles_, {}).total(std::exchange(unfinished_tile_, {}));
  if (position_ >= layout_.grown()) {
    settle(added);
    return;
  }
  growing_.resize(layout_.replicates());
  ModelMoments& replicate = growing_[turn.replicate];
  const bool began_again = turn.from < problem_.tile_samples;
  replicate = began_again ? std::move(added) : merge(std::move(replicate), added);
  if (turn.replicate + 1 < growing_.size()) return;

  pooled_ = between_ = {};
  for (const ModelMoments& each : growing_) settle(each);
  if (turn.to == layout_.max_points()) growing_.clear();
}

// Between replicates, each one's means count as one sample.
void ModelLedger::settle(const ModelMoments& replicate) {
  ModelMoments means;
  for (std::size_t i = 0; i < replicate.results.size(); ++i) {
    const double mean = mean_of(problem_.model.program.results[i], replicate.results[i]);
    means.results.push_back({1, mean == 0 ? 0U : 1U, kAllFinite, mean, mean, mean});
  }
  for (const auto [x, y] : problem_.pairs) {
    const Moments& first = means.results[x];
    const Moments& second = means.results[y];
    means.pairs.push_back({1, first.unit(), second.unit(), first.mean, second.mean});
  }
  pooled_ = merge(std::move(pooled_), replicate);
  between_ = merge(std::move(between_), means);
}

Summary ModelLedger::summarize(double confidence, bool anytime) const {
  if (layout_.round_down(position_) == 0) return {};
  const Evidence evidence =
      layout_.quasi_random()
          ? Evidence{pooled_, between_, tails_.settled(), bins_.evidence()}
          : Evidence{tiles_.total(unfinished_tile_), {}, tails_.current(), bins_.evidence()};
  return summarize_model(problem_, facts_, evidence, confidence, anytime);
}

// Until every replicate has a whole tile there is nothing to keep.
u64 ModelLedger::whole_tiles(u64 position, u64 tile) const {
  return position / layout_.replicates() < tile ? 0 : position / tile * tile;
}

void ModelLedger::save(Records& state) const {
  ByteWriter& out = state.write(Tag::kSums);
  const u64 position = whole_tiles(position_, problem_.tile_samples);
  out.word(problem_.tile_samples);
  out.word(position);
  if (position == 0) return;
  tails_.save(state);
  bins_.save(state);
  for (const ModelMoments& block : tiles_.stack()) save_moments(block, out);
  save_moments(pooled_, out);
  save_moments(between_, out);
  for (const ModelMoments& replicate : growing_) save_moments(replicate, out);
}

void ModelLedger::restore(const Records& state) {
  ByteReader in = state.read(Tag::kSums);
  const u64 saved_tile = in.word();
  const u64 saved = in.word();
  require_of_state(std::has_single_bit(saved_tile) && saved == whole_tiles(saved, saved_tile),
                   "it does not end with a whole tile");
  require_of_state(saved <= layout_.round_up(kMaxSamples), "it has too many samples");
  position_ = whole_tiles(saved, problem_.tile_samples);
  if (position_ != saved && state.has(Tag::kBins)) position_ = 0;  // Bins can't be taken apart.
  if (position_ == 0) return;
  if (position_ == saved) tails_.restore(state);
  bins_.restore(position_, state);
  restore_blocks(saved, in);
  in.require_done();
}

// Another release's tiles may have another size. Blocks that are smaller than one of ours are run again.
void ModelLedger::restore_blocks(u64 saved, ByteReader& in) {
  const u64 tile = problem_.tile_samples;
  const Layout::Turn turn = layout_.turn_at(saved);
  for (u64 left = turn.point - turn.from; left > 0; left -= std::bit_floor(left)) {
    ModelMoments block = restore_moments(problem_, std::bit_floor(left), in);
    if (left >= tile) tiles_.push(std::move(block), std::countr_zero(std::bit_floor(left) / tile));
  }
  if (!layout_.quasi_random()) return;

  const bool growing = saved < layout_.grown();
  pooled_ = restore_moments(problem_, layout_.round_down(saved), in);
  between_ = restore_moments(problem_, growing ? layout_.replicates() : turn.replicate, in);
  for (u64 r = 0; growing && r < layout_.replicates(); ++r) {
    growing_.push_back(restore_moments(problem_, r < turn.replicate ? turn.to : turn.from, in));
  }
}

}  // namespace mcpi
