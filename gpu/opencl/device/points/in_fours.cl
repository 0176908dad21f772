// For the samplers that give any coordinate of any point, and those from a dimension up in blocks of four.
// See model.cl. The file that includes this defines kFirstInBlock, and:
//
//   own_words(launch, inputs, point, dimension, words)    for the dimensions below that
//   make_block(seed, replicate, point, column)            for the rest
#pragma once

MCPI_STRUCT(Points) {
  u64 point;
  u32 dimension;
  u32 column;  // Of the blocks.
  PhiloxBlock blocks[kWidth];
};

MCPI_PORTABLE Points points_at(const Launch launch, const Inputs inputs, u64 point) {
  const Points points = {point, 0, ~0U};
  return points;
}

MCPI_PORTABLE void start_sample(Points* points, const Launch launch) {}

MCPI_PORTABLE void next_words(Points* points, const Launch launch, const Inputs inputs, u32* words) {
  const u32 dimension = points->dimension++;
  if ((int)kFirstInBlock == (int)kDimension || (int)dimension < kFirstInBlock) {
    own_words(launch, inputs, points->point, within(dimension, kOwnDimension), words);
    return;
  }
  if (points->column != dimension / 4) {
    points->column = dimension / 4;
    MCPI_UNROLL
    for (int i = 0; i < kWidth; ++i)
      points->blocks[i] = make_block(launch.seed, own_replicate(launch), points->point + i, points->column);
  }
  MCPI_UNROLL
  for (int i = 0; i < kWidth; ++i) {
    const u32* word = points->blocks[i].word;
    const uint4 four = (uint4)(word[0], word[1], word[2], word[3]);  // An index would put them in memory.
    const uint2 two = dimension % 4 < 2 ? four.lo : four.hi;
    words[i] = dimension % 2 == 0 ? two.x : two.y;
  }
}

MCPI_PORTABLE void skip_words(Points* points, const Launch launch, const Inputs inputs, u32 count) {
  points->dimension += count;
}
