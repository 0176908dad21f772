// A block holds two coordinates of two samples. See model.cl.
#pragma once

#include "core/samplers/philox.h"

enum { kBlocks = (kWidth + 1) / 2 };

MCPI_STRUCT(Points) {
  u64 point;
  u32 column;
  bool has_spare;  // Apart from the column, so that it is a constant in a loop unrolled by two.
  PhiloxBlock blocks[kBlocks];
};

MCPI_COSTLY PhiloxBlock make_block(u64 seed, u64 point, u32 later_lanes, u32 column) {
  const u32 lane = low_word(point / 2) % kPhiloxLanes + later_lanes;
  return philox_block(philox_keys(seed), column, lane, point / kPhiloxRowSamples);
}

MCPI_PORTABLE Points points_at(const Launch launch, const Inputs inputs, u64 point) {
  const Points points = {point};
  return points;
}

MCPI_PORTABLE void start_sample(Points* points, const Launch launch) {}

MCPI_PORTABLE void next_words(Points* points, const Launch launch, const Inputs inputs, u32* words) {
  PhiloxBlock* blocks = points->blocks;
  if (!points->has_spare) {
    MCPI_UNROLL
    for (int i = 0; i < kBlocks; ++i) blocks[i] = make_block(launch.seed, points->point, i, points->column);
    if (kWidth == 1 && points->point % 2 == 1)
      blocks[0] = (PhiloxBlock){{blocks[0].word[2], blocks[0].word[3]}};
    ++points->column;
  }
  MCPI_UNROLL
  for (int i = 0; i < kWidth; ++i) {
    const u32 first = blocks[i / 2].word[i % 2 * 2];
    const u32 spare = blocks[i / 2].word[i % 2 * 2 + 1];
    words[i] = points->has_spare ? spare : first;
  }
  points->has_spare = !points->has_spare;
}

MCPI_PORTABLE void skip_words(Points* points, const Launch launch, const Inputs inputs, u32 count) {
  const u32 dimension = 2 * points->column - points->has_spare + count;
  points->column = dimension / 2;
  points->has_spare = false;
  u32 unused[kWidth];
  if (dimension % 2 == 1) next_words(points, launch, inputs, unused);
}
