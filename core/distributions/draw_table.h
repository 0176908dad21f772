// The table of a draw whose arguments are fixed for a run.
#pragma once

#include "core/distributions/count_table.h"
#include "core/distributions/curve_table.h"

MCPI_BEGIN(mcpi)

// The kinds.
MCPI_CONSTANT int kBlankTable = 0;
MCPI_CONSTANT int kCurveTable = 1;
MCPI_CONSTANT int kCountsTable = 2;      // The origin plus the count.
MCPI_CONSTANT int kWholeCurveTable = 3;  // The origin plus the curve's floor, for too many counts to list.

// Its words are a header, which holds the kind and the origin as doubles, and then a CountTable or a curve.
MCPI_STRUCT(DrawTable) {
  MCPI_GLOBAL const u32* body;
  int kind;
  double origin;
};

MCPI_CONSTANT u32 kDrawHeaderWords = 4;

// The words come from tabulate.h, and start at a multiple of 16 bytes.
MCPI_PORTABLE DrawTable draw_table(MCPI_GLOBAL const u32* words) {
  const Pair header = load_pair(words);
  const DrawTable table = {words + kDrawHeaderWords, (int)header.first, header.second};
  return table;
}

// The table must not be blank.
MCPI_PORTABLE double look_up_draw(DrawTable table, u32 word) {
  if (table.kind == kCountsTable) return table.origin + look_up_count(count_table(table.body), word);
  const double height = look_up_curve(table.body, word);
  return table.kind == kCurveTable ? height : table.origin + floor(height);
}

MCPI_END
