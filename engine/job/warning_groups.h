// Says a warning once for the many results that it concerns.
#pragma once

#include "engine/estimate.h"

namespace mcpi {

// Up to this many results, each keeps its own warnings, unless it is a histogram's bin.
inline constexpr std::size_t kMostResultsWarnedSingly = 256;

// Of like warnings on the cells of one table only the first stays, and it names the others. Past a few dozen
// such groups, all that have one code form a single group.
void group_warnings(Summary& summary);

}  // namespace mcpi
