// Hit counts, and the estimate of pi that they give.
#pragma once

#include <vector>

#include "core/spread.h"
#include "engine/layout.h"
#include "engine/ledger/ledger.h"

namespace mcpi {

class PiLedger final : public Ledger {
 public:
  explicit PiLedger(const Layout& layout) : layout_(layout), growing_(layout.replicates()) {}

  u64 position() const override { return position_; }
  void add(const Slice& slice, const Tally& tally) override;
  Summary summarize(double confidence, bool anytime) const override;
  void save(Records& state) const override;
  void restore(const Records& state) override;

 private:
  void bound_by_count(Summary& summary, double confidence, bool anytime) const;
  void bound_by_replicates(Summary& summary, double confidence) const;
  void restore_replicates(u64 samples, ByteReader& in);

  Layout layout_;
  u64 position_ = 0;
  std::vector<u64> growing_;  // The hits of each replicate that is not yet full.

  // At the last count that has an estimate:
  u64 hits_ = 0;
  Spread replicate_hits_;
};

}  // namespace mcpi
