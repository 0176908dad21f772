// Each work-item jumps ahead to its own stretch of the stream. See model.cl.
#pragma once

typedef Mrg Points;

MCPI_PORTABLE void skip_words(Points* points, const Launch launch, const Inputs inputs, u64 count) {
  *points = mrg_skip(*points, count, (__global const MrgJump*)inputs.sampler);
}

MCPI_PORTABLE Points points_at(const Launch launch, const Inputs inputs, u64 point) {
  Points points = launch.generator;
  skip_words(&points, launch, inputs, (point - launch.begin) * kDimension);
  return points;
}

MCPI_PORTABLE void start_sample(Points* points, const Launch launch) {}

MCPI_COSTLY u32 next_word(Points* points) { return mrg_next(points); }

MCPI_PORTABLE void next_words(Points* points, const Launch launch, const Inputs inputs, u32* words) {
  words[0] = next_word(points);
}
