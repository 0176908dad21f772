// The passes from a draft to a checked program, in their order. Each gives a legal program.
#pragma once

#include <span>
#include <vector>

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

// The workspace holds the program's values, and a pass may add to them or throw a Mistake.
using Pass = Program (*)(const Program& program, Workspace& workspace);

// Gives each register its type, each loop its passes and each result its flags, whatever they were before.
// Checks loop bounds, uniform indices and the limits on a sample.
Program assign_types(const Program& draft, Workspace& workspace);

// A uniform index has been checked, so it needs only to count from 0.
Program drop_proven_checks(const Program& program, Workspace& workspace);

// Drops what no result depends on, apart from kNext, and renumbers the rest.
Program prune(const Program& program, Workspace& workspace);

// By the nodes of model/ir/flow.h: what these results depend on.
std::vector<bool> find_needed(const Program& program, std::span<const Result> results);

// Puts the results that are shown first, and drops each of the others that repeats one.
Program merge_arguments(const Program& program, Workspace& workspace);

// The same for a table of samples, whose reader looks for each name.
Program merge_namesakes(const Program& program, Workspace& workspace);

// On request: reports each result's standard deviation, three quantiles and histogram.
Program describe_distributions(const Program& program, Workspace& workspace);

// The model's own results, or if it has only reports, what those are about.
std::vector<int> subjects_of(const Program& program);

Report report_of(std::string name, const Statistic& statistic);

// With a log-weight: reports each result's weighted mean in its place, and the evidence.
Program report_weighted(const Program& program, Workspace& workspace);

// Adds the columns, bins and learned values that statistics beyond a plain mean need. See Gathering.
Program gather(const Program& program, Workspace& workspace);
bool takes_only_means(const Program& program);

}  // namespace mcpi::model
