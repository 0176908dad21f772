// The draws and functions that work in double, for the models that have any.
#pragma once

#include "gpu/model/device/quantiles.h"
#include "gpu/opencl/device/model.cl"

MCPI_PORTABLE DrawTable table_of(const Inputs inputs, u32 its_register) {
  return draw_table(inputs.draw_tables + inputs.draw_tables[its_register]);
}

MCPI_COSTLY Real tabulated(DrawTable table, u32 word) { return (Real)look_up_draw(table, word); }

#define MCPI_LOOK_UP(table, quantile, a, b, word) \
  ((table).kind == kBlankTable ? quantile(a, b, word) : tabulated(table, word))

MCPI_PORTABLE Real draw_fixed_poisson(double mean, double unused, u32 word) {
  return draw_poisson(mean, word);
}

// The normal quantile, which CUDA and Boost have and OpenCL lacks. Two steps of Halley's method refine a
// guess: on erf in the middle, where the quantile is tiny, and on the logarithm of the tail beyond.
MCPI_PORTABLE_LONG double normcdfinv(double p) {
  const double tail = smaller(p, 1 - p);
  if (!(tail > 0)) return tail == 0 ? (p - 0.5) * infinity() : not_a_number();
  const bool in_middle = tail > 0.2;
  double size = in_middle ? (0.5 - tail) * kRootTwoPi : -rough_normal(make_tails(tail, 1 - tail));
  for (int i = in_middle ? -1 : 0; i < 2; ++i) {
    if (in_middle) {
      const double newton = (1 - 2 * tail - erf(size * kRootHalf)) * (kRootTwoPi / 2) * exp(size * size / 2);
      size += newton / (1 - newton * size / 2);
    } else {
      const double mills = mills_ratio(size);
      const double newton = (log(mills / kRootTwoPi) - size * size / 2 - log(tail)) * mills;
      size += newton / (1 + newton * (1 / mills - size) / 2);
    }
  }
  return p < 0.5 ? -size : size;
}
