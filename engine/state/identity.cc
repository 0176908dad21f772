#include "engine/state/identity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"

namespace mcpi {
namespace {

// The last release that moved the bits of any model's sums: 0.3.0, as (major * 1000 + minor) * 1000 + patch.
// tests/released fails if one does so again.
constexpr u64 kReleaseOfTheBits = 3000;

}  // namespace

Identity::Identity(const Problem& problem, const ModelChecksums& model)
    : sampler_(static_cast<u64>(problem.sampling.sampler)),
      seed_(problem.sampling.seed),
      replicates_(problem.replicates),
      model_(model) {
  if (problem.model) problem_ = problem.model->precision == Precision::kDouble ? 1 : 2;
  if (problem.sampling.sampler == Sampler::kLattice) {
    const Sampling& sampling = problem.sampling;
    const auto in_use = sampling.lattice_vector().first(sampling.own_dimensions(problem.dimensions()));
    generating_vector_ = checksum(fmt::to_string(fmt::join(in_use, ",")));
  }
}

Identity::Identity(const Records& state) {
  ByteReader run = state.read(Tag::kRun);
  for (const auto word : kRunWords) this->*word = run.word();
  run.require_done();
  require_of_state(sampler_ < kSamplers.size(), "it names no known sampler");

  ByteReader model = state.read(Tag::kModel);
  model_.fingerprint = model.word();
  if (!model.done()) model_.source = model.word();
  model.require_done();
}

void Identity::save(Records& state) const {
  for (const auto word : kRunWords) state.write(Tag::kRun).word(this->*word);
  state.write(Tag::kModel).word(model_.fingerprint);
  if (model_.source) state.write(Tag::kModel).word(*model_.source);
}

void Identity::require_same(const Records& state) const {
  if (const std::string differs = Identity(state).difference_from(*this); !differs.empty()) {
    fail(Error::Kind::kBadState, "the saved state belongs to a request with {}", differs);
  }
}

std::string Identity::difference_from(const Identity& asked) const {
  if ((problem_ == 0) != (asked.problem_ == 0)) return "another problem";
  const bool same_source = model_.source && model_.source == asked.model_.source;
  if (model_.fingerprint != asked.model_.fingerprint && !same_source) {
    return "another model, or other values in it, or another choice of distribution, adapt, derivatives or "
           "sensitivity";
  }
  if (problem_ != asked.problem_) return "another precision";
  if (sampler_ != asked.sampler_) {
    return fmt::format("the sampler {}, not {}", kSamplers.at(sampler_).name,
                       kSamplers.at(asked.sampler_).name);
  }
  if (seed_ != asked.seed_) return fmt::format("the seed {}, not {}", seed_, asked.seed_);
  if (replicates_ != asked.replicates_)
    return fmt::format("{} replicates, not {}", replicates_, asked.replicates_);
  if (generating_vector_ != asked.generating_vector_) return "another generating vector";
  return "";
}

Origin Origin::of(const Device& device) { return {kReleaseOfTheBits, checksum(device.architecture)}; }

Origin Origin::of(const Records& state) {
  ByteReader in = state.read(Tag::kOrigin);
  const Origin origin{in.word(), in.word()};
  in.require_done();
  return origin;
}

void Origin::save(Records& state) const {
  state.write(Tag::kOrigin).word(release);
  state.write(Tag::kOrigin).word(architecture);
}

}  // namespace mcpi
