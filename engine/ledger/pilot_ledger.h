// A pilot's rows, which are kept until it ends.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/ledger/ledger.h"

namespace mcpi {

// It leaves out a sample with a value that is not finite: the run that follows finds and explains its own. A
// pilot is short, so it saves nothing, and a continued run takes it again.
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
    for (std::span<const double> rest = tally.rows; !rest.empty(); rest = rest.subspan(results_)) {
      const std::span<const double> row = rest.first(results_);
      if (std::ranges::all_of(row, [](double value) { return std::isfinite(value); }))
        std::ranges::copy(row, std::back_inserter(rows_));
    }
    position_ += slice.samples();
  }

 private:
  std::size_t results_;
  u64 position_ = 0;
  std::vector<double> rows_;
};

}  // namespace mcpi
