// sfc32 can only step through a run from its start, so a work-item steps past the words before its own. See
// model.cl.
#pragma once

#include "core/samplers/sfc32.h"

MCPI_STRUCT(Points) {
  u64 run;
  u32 used;     // Of the run's samples.
  u32 skipped;  // Words that the generator has yet to step past.
  Sfc32 generator;
};

MCPI_PORTABLE Points points_at(const Launch launch, const Inputs inputs, u64 point) {
  const u64 run = point / sfc32_run_samples(kDimension);
  const u32 used = low_word(point % sfc32_run_samples(kDimension));
  const Points points = {run, used, used * kDimension, sfc32_for_run(launch.seed, run)};
  return points;
}

MCPI_PORTABLE void start_sample(Points* points, const Launch launch) {
  if (points->used == sfc32_run_samples(kDimension)) {
    points->generator = sfc32_for_run(launch.seed, ++points->run);
    points->used = points->skipped = 0;
  }
  ++points->used;
  for (; points->skipped != 0; --points->skipped) sfc32_next(&points->generator);
}

MCPI_PORTABLE void next_words(Points* points, const Launch launch, const Inputs inputs, u32* words) {
#pragma unroll 1
  for (; points->skipped != 0; --points->skipped) sfc32_next(&points->generator);
  words[0] = sfc32_next(&points->generator);
}

// It waits to see whether the run has any more words to give.
MCPI_PORTABLE void skip_words(Points* points, const Launch launch, const Inputs inputs, u32 count) {
  points->skipped += count;
}
