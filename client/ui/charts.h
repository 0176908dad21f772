// A chart, for the page to draw.
#pragma once

#include "client/plot/chart.h"
#include "client/ui/messages.pb.h"

namespace mcpi::ui {

page::Chart for_the_page(const plot::Chart& chart);

}  // namespace mcpi::ui
