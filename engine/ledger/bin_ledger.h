// A model's bins. Within a turn they add up as whole numbers, so no cut of the work can change them.
#pragma once

#include <span>
#include <vector>

#include "core/bins/bins.h"
#include "core/spread.h"
#include "engine/backend.h"
#include "engine/layout.h"
#include "engine/state/records.h"

namespace mcpi {

// Both go by bin.
struct BinEvidence {
  std::vector<BinTotal> totals;

  // Over the replicates of a quasi-random run: for a quantile, the share up to and with the bin; for a
  // histogram, the bin's share, or its integrand's mean.
  std::vector<Spread> between;
};

// It follows a ModelLedger's turns. The problem must outlive it.
class BinLedger {
 public:
  BinLedger(const ModelProblem& problem, const Layout& layout);

  // Takes the bins of one of the slice's replicates.
  void add(const Slice& slice, const Tally& tally, u32 replicate);
  void end_turn(const Layout::Turn& turn);

  // At the last count that has an estimate.
  BinEvidence evidence() const;

  // As of the last whole tile.
  void save(Records& state) const;
  void restore(u64 position, const Records& state);

 private:
  std::vector<BinTotal> this_turn() const;
  void settle(std::span<const double> weights, u64 points);

  const model::Program& program_;
  std::span<const double> values_;
  u64 tile_;
  Layout layout_;
  BinSizes sizes_;

  // Of the turn under way.
  std::vector<u64> whole_tiles_;
  std::vector<u64> unfinished_tile_;

  std::vector<std::vector<double>>
      growing_;                  // Each replicate's weights after its last turn, until they are full.
  std::vector<BinTotal> ended_;  // Of all the turns that have ended.
  BinEvidence settled_;
};

}  // namespace mcpi
