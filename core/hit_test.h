// Whether a point lies inside the quarter circle.
#pragma once

#include "core/portable.h"

MCPI_BEGIN(mcpi)

// Whether the centre of cell (x, y) of a 2^32 by 2^32 grid lies inside the circle of radius 2^32: that is,
// whether x(x + 1) + y(y + 1) < 2^64. The usual test in single precision would bias pi by -9e-8.
MCPI_PORTABLE constexpr bool is_hit(u32 x, u32 y) {
  const u64 across = (u64)x * x + x;
  const u64 up = (u64)y * y + y;
  return across + up >= across;
}

MCPI_END
