// Where a job's tallies add up. Each kind of problem has its own.
#pragma once

#include <optional>

#include "engine/backend.h"
#include "engine/estimate.h"
#include "engine/state/records.h"

namespace mcpi {

// A sample at which a model's result is not finite.
struct NotFinite {
  u64 replicate;
  u64 point;
  int result;
};

class Ledger {
 public:
  virtual ~Ledger() = default;

  // How many samples have been added.
  virtual u64 position() const = 0;

  // Slices come in the layout's order, with no gaps.
  virtual void add(const Slice& slice, const Tally& tally) = 0;

  // The results at the last count that has an estimate.
  virtual Summary summarize(double confidence, bool anytime) const = 0;

  // The first such sample in the layout's order. Once there is one, nothing more may be added.
  virtual std::optional<NotFinite> not_finite() const { return std::nullopt; }

  // The samples whose rows wait for a reader, and the first few of them.
  virtual u64 unread() const { return 0; }
  virtual std::vector<double> read(u64 /*most*/) { return {}; }

  virtual void save(Records& state) const = 0;
  virtual void restore(const Records& state) = 0;
};

inline void require_of_tally(bool holds) {
  if (!holds) fail(Error::Kind::kFailed, "a device's tally does not match its slice");
}

inline void warn_of_few_replicates(Summary& summary) {
  constexpr u64 kEnough = 16;
  if (summary.replicates >= kEnough) return;
  summary.warnings.push_back(
      {Warning::Code::kFewReplicates, "",
       fmt::format("a bound from {} replicates is rough; use {} or more", summary.replicates, kEnough),
       "replicates"});
}

}  // namespace mcpi
