// A pilot's rows, which are kept until it ends.
#pragma once

#include <utility>
#include <vector>

#include "engine/ledger/ledger.h"

namespace mcpi {

// A pilot is short, so it saves nothing, and a continued run takes it again.
class PilotLedger final : public Ledger {
 public:
  explicit PilotLedger(std::size_t results) : results_(results) {}

  u64 position() const override { return position_; }
  Summary summarize(double /*confidence*/, bool /*anytime*/) const override { return {}; }
  void save(Records& /*state*/) const override {}
  void restore(const Records& /*state*/) override {}
  std::vector<double> read(u64 /*most*/) override { return std::exchange(rows_, {}); }

  void add(const Slice& slice, const Tally& tally) override {
    require_of_tally(tally.rows.size() == slice.samples() * results_);
    rows_.insert(rows_.end(), tally.rows.begin(), tally.rows.end());
    position_ += slice.samples();
  }

 private:
  std::size_t results_;
  u64 position_ = 0;
  std::vector<double> rows_;
};

}  // namespace mcpi
