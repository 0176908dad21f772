// What a release stored and computed, for later ones to be held to. Each has a folder in tests/data/.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/backend.h"
#include "engine/estimate.h"
#include "engine/request.h"

namespace mcpi::test {

// By name: the text after each line of the form "== name".
std::map<std::string, std::string> sections_of(std::string_view file);

// By names such as "0.2.0/models.txt".
const std::map<std::string, std::string>& pinned_files();

// The examples as they were, and small models that together use every operation and statement.
std::map<std::string, model::Source> pinned_models();

// All that a state of version 1 takes for granted of a model: its listing, values and tile sizes.
std::string lowering_of(const model::Source& source);

// By name: each model in both precisions with the samplers in turn, and pi and one model with them all.
std::map<std::string, Request> pinned_requests();

// What a model's last bits depend on: the instruction set, and whose mathematics ran on it.
std::string platform_of(const Device& device);

// Runs the request on the backend, in slices of a tile, to its end or until it has taken `most_slices`.
Estimate run_by_tiles(Backend& backend, const Request& request, u64 most_slices = ~u64{0});

// A line for each result, with its value and standard error in hexadecimal.
std::string sums_of(const Summary& summary);

}  // namespace mcpi::test
