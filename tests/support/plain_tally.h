// What the scalar evaluator finds in a slice, for a backend's tally to be held to.
#pragma once

#include "engine/backend.h"

namespace mcpi::test {

Problem problem_of(const model::Source& source, const Sampling& sampling,
                   Precision precision = Precision::kDouble);

// Takes `length` points from far into the sampler's range, and two replicates if it has any.
Slice far_slice(const Problem& problem, u64 length);

// The moments of each result and pair in each replicate, and the rows if the problem asks for them.
void expect_plain_tally(const Problem& problem, const Slice& slice, const Tally& tally);

}  // namespace mcpi::test
