// Where a job's tallies add up. Each kind of problem has its own.
#pragma once

#include "engine/backend.h"
#include "engine/estimate.h"
#include "engine/words.h"

namespace mcpi {

class Ledger {
 public:
  virtual ~Ledger() = default;

  // How many samples have been added.
  virtual u64 position() const = 0;

  // Slices come in the layout's order, with no gaps.
  virtual void add(const Slice& slice, const Tally& tally) = 0;

  // The results at the last count that has an estimate.
  virtual Summary summarize(double confidence, bool anytime) const = 0;

  virtual void save(WordWriter& out) const = 0;
  virtual void restore(WordReader& in) = 0;
};

}  // namespace mcpi
