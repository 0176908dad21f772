// The chart of one result's Sobol' indices.
#pragma once

#include <cstddef>
#include <string>

#include "client/plot/chart.h"
#include "client/ranking.h"

namespace mcpi::plot {

// Two bars for each input, with their intervals, from the greatest total index down as far as there is room.
// It is one of `count` charts under `title`.
Chart ranking_chart(const v1::EstimateResponse& run, const client::Ranking& ranking, std::size_t count,
                    const std::string& title);

}  // namespace mcpi::plot
