// The command line and the Python that repeat a run.
#pragma once

#include <vector>

#include "client/client.h"
#include "client/ui/job.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::ui {

// `points` are the run's, of which there is at least one. Nothing of `where` is given away but the address.
page::Exports how_to_repeat(Job job, const std::vector<v1::SweepPoint>& points, const client::Options& where);

}  // namespace mcpi::ui
