// Models that take a back end through each form of the language, and to the language's limits.
#pragma once

#include <map>
#include <string>

#include "model/source.h"

namespace mcpi::test {

using NamedModels = std::map<std::string, model::Source>;

// Each draws again after the loop that it leaves, and so shows whether the unused coordinates were passed.
NamedModels leaving_models();

// Branches, functions and tables, which read their coordinates in plain order.
NamedModels table_models();

// With hundreds of results, held in each of the ways that a program can.
NamedModels wide_models();

// A product with 150 rows, the most data and the most results.
NamedModels largest_models();

// They have bins of every kind, few and many.
std::map<std::string, model::Source> binning_models();

}  // namespace mcpi::test
