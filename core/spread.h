// The mean and variance of replicates, in constant memory.
#pragma once

#include "core/portable.h"

namespace mcpi {

// Welford's recurrence. Equal values give a variance of exactly zero.
struct Spread {
  u64 count = 0;
  double mean = 0;
  double squares = 0;  // The sum of squared distances from the mean.

  void add(double value) {
    const double step = value - mean;
    mean += step / static_cast<double>(++count);
    squares += step * (value - mean);
  }

  double variance() const { return squares / static_cast<double>(count - 1); }
};

}  // namespace mcpi
