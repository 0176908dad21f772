// A sampler's points, kept for a picture.
#pragma once

#include "client/plot/plots.h"

namespace mcpi::cli {

// Adds as many as a picture can show, and counts them all.
void keep_for_plot(const v1::PointsResponse& batch, plot::Scatter& scatter);

}  // namespace mcpi::cli
