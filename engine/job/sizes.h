// How large the things that a job passes around can grow.
#pragma once

#include "engine/backend.h"
#include "engine/layout.h"

namespace mcpi {

// Messages stop at 64 MiB. This leaves a request room for the most text and data, and a reply for its results
// and history.
inline constexpr u64 kMaxStateBytes = 50'000'000;

// A state up to this size takes a few milliseconds to write or read.
inline constexpr u64 kBriskStateBytes = 2'000'000;

// How many sums of each result and pair a ledger holds at most, up to this count.
u64 most_blocks(const ModelProblem& problem, const Layout& layout, u64 samples);

// What a ledger holds of a model's bins.
u64 bin_bytes(const ModelProblem& problem, const Layout& layout);

// The largest state of a run up to this count.
u64 state_bytes(const ModelProblem& problem, const Layout& layout, u64 samples);

// Refuses a run whose state could outgrow its share of a message, however far it is continued.
void check_state_size(const ModelProblem& problem, const Layout& layout);

// The most replicates in one slice.
u32 slice_replicates(const ModelProblem& problem);

// Of a large tally, leaving out any rows.
u64 tally_bytes(const ModelProblem& problem);

// How many slices of a bulky job may be under way or wait to be merged, on devices that take `slots` at once.
u64 most_slices_out(const ModelProblem& problem, int slots);

}  // namespace mcpi
