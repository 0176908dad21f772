// A model's moments, merged in an order that no cut of the work can change.
#pragma once

#include <optional>
#include <vector>

#include "core/moments/merge_counter.h"
#include "engine/layout.h"
#include "engine/ledger/ledger.h"
#include "engine/ledger/model_summary.h"
#include "engine/ledger/tail_ledger.h"

namespace mcpi {

// The problem and the facts must outlive a ledger.
class ModelLedger final : public Ledger {
 public:
  ModelLedger(const ModelProblem& problem, const ModelFacts& facts, const Layout& layout)
      : problem_(problem), facts_(facts), layout_(layout), tails_(problem), bins_(problem, layout) {}

  u64 position() const override { return position_; }
  void add(const Slice& slice, const Tally& tally) override;
  Summary summarize(double confidence, bool anytime) const override;
  std::optional<NotFinite> not_finite() const override { return not_finite_; }
  void save(Records& state) const override;
  void restore(const Records& state) override;

 private:
  void add_blocks(const Slice& slice, u64 replicate, const Tally& tally, std::size_t& block);
  void end_turn(const Layout::Turn& turn);
  void settle(const ModelMoments& replicate);
  u64 whole_tiles(u64 position, u64 tile) const;
  void restore_blocks(u64 saved, ByteReader& in);

  const ModelProblem& problem_;
  const ModelFacts& facts_;
  Layout layout_;
  u64 position_ = 0;
  std::optional<NotFinite> not_finite_;
  TailLedger tails_;
  BinLedger bins_;

  // Of the turn under way. A pseudo-random run is one turn.
  MergeCounter<ModelMoments> tiles_;
  ModelMoments unfinished_tile_;

  std::vector<ModelMoments> growing_;  // Each replicate after its last turn, until they are full.

  // Of the replicates, at the last count that has an estimate: all their samples, and their means.
  ModelMoments pooled_;
  ModelMoments between_;
};

// For a model whose results are all constant. It holds its one sample from the start.
class ExactLedger final : public Ledger {
 public:
  ExactLedger(const ModelProblem& problem, const ModelFacts& facts) : problem_(problem), facts_(facts) {}

  u64 position() const override { return 1; }
  void add(const Slice& /*slice*/, const Tally& /*tally*/) override {}
  Summary summarize(double /*confidence*/, bool /*anytime*/) const override {
    return summarize_constants(problem_, facts_);
  }
  void save(Records& state) const override { state.write(Tag::kSums); }
  void restore(const Records& state) override { state.read(Tag::kSums).require_done(); }

 private:
  const ModelProblem& problem_;
  const ModelFacts& facts_;
};

}  // namespace mcpi
