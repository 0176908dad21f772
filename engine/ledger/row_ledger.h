// Each sample's results, from when a device has made them until a reader takes them.
#pragma once

#include <deque>
#include <vector>

#include "engine/ledger/ledger.h"

namespace mcpi {

// Its slices must never repeat a sample. It makes no estimate, and so has nothing to save.
class RowLedger final : public Ledger {
 public:
  explicit RowLedger(const model::Program& program)
      : results_(program.results.size()), log_weight_(program.log_weight) {}

  u64 position() const override { return position_; }
  void add(const Slice& slice, const Tally& tally) override;
  Summary summarize(double /*confidence*/, bool /*anytime*/) const override { return {}; }
  std::optional<NotFinite> not_finite() const override { return not_finite_; }
  void save(Records& /*state*/) const override {}
  void restore(const Records& /*state*/) override {}

  u64 unread() const override { return values_.size() / results_; }
  std::vector<double> read(u64 most) override;

 private:
  std::size_t results_;
  int log_weight_;  // The one result that may be -inf, if any.
  u64 position_ = 0;
  std::deque<double> values_;
  std::optional<NotFinite> not_finite_;
};

}  // namespace mcpi
