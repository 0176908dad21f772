// A report's value and bound, from those of the statistics that it takes.
#pragma once

#include <span>

#include "engine/ledger/influence.h"

namespace mcpi {

// The bound on one statistic.
Assessment assess(const Grounds& grounds, std::string name, const Influence& influence);

// `statistics` are those of the report, in its order.
Assessment assess(const Grounds& grounds, const model::Report& report, std::span<const Influence> statistics);

double value_of(const Grounds& grounds, const model::Report& report, std::span<const Influence> statistics);

// Whether a warning says that the rounding of a report's means sets its bound.
bool is_of_cancellation(const Warning& warning);

// Set if the report is not finite, for a reason other than a bound that is meant to be open.
std::optional<Error> undefined_report(const Grounds& grounds, const model::Report& report,
                                      std::span<const Influence> statistics, const Assessment& found);

}  // namespace mcpi
