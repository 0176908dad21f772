// Each result's extremes, kept so that a sample which is run twice counts once.
#pragma once

#include <vector>

#include "engine/backend.h"
#include "engine/state/records.h"

namespace mcpi {

class TailLedger {
 public:
  explicit TailLedger(const ModelProblem& problem);

  void add(const Slice& slice, const Tally& tally);

  // By result: of all the samples so far, and of those at the last call of `settle`.
  std::vector<Extremes> current() const;
  const std::vector<Extremes>& settled() const { return settled_; }
  void settle() { settled_ = current(); }

  // A state without the record leaves the tails to be judged from the samples that follow.
  void save(Records& state) const;
  void restore(const Records& state);

 private:
  u64 tile_;
  std::vector<Extremes> whole_;       // Of whole tiles.
  std::vector<Extremes> unfinished_;  // Of each replicate's unfinished tile.
  std::vector<Extremes> settled_;
};

}  // namespace mcpi
