// Which run a saved state belongs to, and where its sums were made.
#pragma once

#include <optional>

#include "engine/backend.h"
#include "engine/state/records.h"

namespace mcpi {

// Either match is enough: the first outlives a renamed variable, and the second a change to the compiler.
struct ModelChecksums {
  u64 fingerprint = 0;
  std::optional<u64> source;  // A state of version 1 has none.
};

// What must stay the same for a job to continue.
class Identity {
 public:
  Identity(const Problem& problem, const ModelChecksums& model);
  explicit Identity(const Records& state);

  void save(Records& state) const;

  // Refuses, as kBadState, the state of another run, and says how that differs.
  void require_same(const Records& state) const;

  u64 seed() const { return seed_; }

 private:
  std::string difference_from(const Identity& asked) const;

  u64 problem_ = 0;  // Pi, a model in double precision, or one in single.
  u64 sampler_ = 0;
  u64 seed_ = 0;
  u64 replicates_ = 0;
  u64 generating_vector_ = 0;  // A checksum of the entries in use.
  ModelChecksums model_;

  static constexpr std::array kRunWords = {&Identity::problem_, &Identity::sampler_, &Identity::seed_,
                                           &Identity::replicates_, &Identity::generating_vector_};
};

// Pi's counts are the same everywhere, but a model's last bits are not. The default stands for sums from
// several places, and equals no device's.
struct Origin {
  static Origin of(const Device& device);
  static Origin of(const Records& state);

  void save(Records& state) const;
  bool operator==(const Origin&) const = default;

  u64 release = 0;
  u64 architecture = 0;
};

}  // namespace mcpi
