// Each kind of statistic, from what a run has gathered. docs/error-bounds.md gives the methods.
#pragma once

#include <optional>

#include "engine/ledger/influence.h"

namespace mcpi {

// moment_statistics.cc
Influence plain_mean_of(const Grounds& grounds, int x);
Influence mean_of(const Grounds& grounds, int x);
Influence covariance_of(const Grounds& grounds, int x, int y);
Influence deviation_of(const Grounds& grounds, int x);
Influence correlation_of(const Grounds& grounds, int x, int y);

// quantile_statistics.cc
Influence quantile_of(const Grounds& grounds, int x, double share);
Influence shortfall_of(const Grounds& grounds, int x, double share);

// histogram_statistics.cc. Bin 0 is what lies below the range, and one past the last what lies above.
class HistogramBins {
 public:
  HistogramBins(const Grounds& grounds, int histogram);

  Influence bin(int index) const;
  std::vector<double> edges() const;

 private:
  double weight_at_edges(int index) const;
  void bound_by_count(const BinTotal& total, Influence& bin) const;
  void allow_for_few_weights(const BinTotal& total, Influence& bin) const;
  void allow_for_rounding(const BinTotal& total, Influence& bin) const;

  const Grounds& grounds_;
  const model::Histogram& histogram_;
  const Binning& binning_;
  BinTotal all_;
  double scale_;           // Of the weights in the bins.
  double per_weight_ = 0;  // What a unit of those adds to a bin's value.
};

// weight_statistics.cc
Influence log_evidence_of(const Grounds& grounds);
double effective_samples(const Grounds& grounds);
double rounding_of_weights(const Grounds& grounds);  // As a share of each. It is 0 if there are none.
std::optional<Warning> doubt_about_weights(const Grounds& grounds);  // With one, no bound holds.
std::optional<Error> lack_of_weight(const Grounds& grounds);

}  // namespace mcpi
