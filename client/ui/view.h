// What the page shows of a job: the terminal's tables and warnings, and the charts of --plot.
#pragma once

#include <cstddef>
#include <vector>

#include "client/plot/plots.h"
#include "client/ui/job.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::ui {

struct Findings {
  std::vector<v1::SweepPoint> points;  // Those with results. The last may be unfinished.
  std::size_t current = 0;             // How many have finished.
  plot::Scatter scatter;               // Of pi.
};

// `newest` has no results during a pilot.
page::View live_view(const Job& job, const Findings& findings, const v1::EstimateResponse& newest);

page::View final_view(const Job& job, const Findings& findings);

}  // namespace mcpi::ui
