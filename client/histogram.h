// Reads a histogram, whose bins lie among its estimate's results.
#pragma once

#include <string>

#include "mcpi/v1/estimator.pb.h"

namespace mcpi::client {

// Whether each histogram has bins, and points only at results that are there. The rest take this for granted.
bool histograms_fit(const v1::EstimateResponse& run);

inline int bin_count(const v1::Histogram& histogram) { return histogram.edges_size() - 1; }

// Where a bin, counted from 0, lies among the results.
inline int bin_place(const v1::Histogram& histogram, int bin) {
  return static_cast<int>(histogram.first_result()) + bin;
}

inline const v1::Result& marked_result(const v1::EstimateResponse& run, const v1::Histogram::Mark& mark) {
  return run.results(static_cast<int>(mark.result()));
}

// What a bin holds: "probability" or "integral".
std::string bin_quantity(const v1::Histogram& histogram);

// Such as "99.5%: capital", or "5% quantile" where a name like quantile(y, 0.05) would add nothing.
std::string mark_label(const v1::EstimateResponse& run, const v1::Histogram::Mark& mark);

}  // namespace mcpi::client
