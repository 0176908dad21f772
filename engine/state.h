// The state that every estimate carries, from which any server can continue the job.
//
// Version 1, in the words of words.h: the version; the release that wrote it; a checksum of the device's
// architecture; the kind of problem (0 for pi); a checksum of its parameters; the sampler; the seed; the
// replicates; a checksum of the generating vector's entries that are in use; and then the ledger's own words.
#pragma once

#include <string>
#include <string_view>

#include "engine/ledger.h"
#include "engine/plan.h"

namespace mcpi {

std::string save_state(const Plan& plan, const Device& device, const Ledger& ledger);

// These refuse, as kBadState, a state that is damaged, too new, or from another request.
void restore_state(std::string_view state, const Plan& plan, Ledger& ledger);
u64 saved_seed(std::string_view state);

}  // namespace mcpi
