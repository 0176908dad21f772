// The state that every estimate carries, from which any server can continue the job.
//
// Version 1, in the words of words.h: the version; the release that wrote it; a checksum of the device's
// architecture; the kind of problem (0 for pi, 1 for a model in double precision, 2 in single); a checksum
// of its program and values; the sampler; the seed; the replicates; a checksum of the generating vector's
// entries that are in use; and then the ledger's own words.
#pragma once

#include <string>
#include <string_view>

#include "engine/job/plan.h"
#include "engine/ledger/ledger.h"

namespace mcpi {

// Where a state's sums were made. Pi's counts are the same everywhere, but a model's last bits are not.
struct Origin {
  u64 release = 0;
  u64 architecture = 0;

  bool operator==(const Origin&) const = default;
};

// The default Origin stands for sums from several places, and equals none of these.
Origin origin_of(const Device& device);

std::string save_state(const Plan& plan, const Origin& origin, const Ledger& ledger);

// These refuse, as kBadState, a state that is damaged, too new, or from another request.
Origin restore_state(std::string_view state, const Plan& plan, Ledger& ledger);
u64 saved_seed(std::string_view state);

}  // namespace mcpi
