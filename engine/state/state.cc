#include "engine/state/state.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "core/error.h"
#include "engine/state/bytes.h"
#include "engine/version.h"

namespace mcpi {
namespace {

constexpr u64 kStateVersion = 1;

struct Header {
  u64 release = 0;
  u64 architecture = 0;
  u64 problem = 0;
  u64 parameters = 0;
  u64 sampler = 0;
  u64 seed = 0;
  u64 replicates = 0;
  u64 generating_vector = 0;
};

constexpr std::array kHeaderWords = {&Header::release,    &Header::architecture,     &Header::problem,
                                     &Header::parameters, &Header::sampler,          &Header::seed,
                                     &Header::replicates, &Header::generating_vector};

Header header_of(const Plan& plan) {
  const Sampling& sampling = plan.problem.sampling;
  Header header{.sampler = static_cast<u64>(sampling.sampler),
                .seed = sampling.seed,
                .replicates = plan.layout.replicates()};
  if (plan.problem.model) {
    header.problem = plan.problem.model->precision == Precision::kDouble ? 1 : 2;
    header.parameters = plan.facts->checksum;
  }
  if (sampling.sampler == Sampler::kLattice) {
    header.generating_vector =
        checksum(fmt::to_string(fmt::join(sampling.lattice_vector().first(plan.dimensions()), ",")));
  }
  return header;
}

Header read_header(ByteReader& in) {
  const u64 version = in.word();
  if (version != kStateVersion) {
    fail(Error::Kind::kBadState, "the saved state has format version {}, and mcpi {} reads version {}",
         version, kRelease, kStateVersion);
  }
  Header header;
  for (const auto word : kHeaderWords) header.*word = in.word();
  ByteReader::require(header.sampler < kSamplers.size(), "it names no known sampler");
  return header;
}

// Says how the saved run differs from the one asked for, if it does.
std::string difference(const Header& saved, const Header& asked) {
  if ((saved.problem == 0) != (asked.problem == 0)) return "another problem";
  if (saved.parameters != asked.parameters) return "another model, or other values in it";
  if (saved.problem != asked.problem) return "another precision";
  if (saved.sampler != asked.sampler) {
    return fmt::format("the sampler {}, not {}", kSamplers.at(saved.sampler).name,
                       kSamplers.at(asked.sampler).name);
  }
  if (saved.seed != asked.seed) return fmt::format("the seed {}, not {}", saved.seed, asked.seed);
  if (saved.replicates != asked.replicates) {
    return fmt::format("{} replicates, not {}", saved.replicates, asked.replicates);
  }
  if (saved.generating_vector != asked.generating_vector) return "another generating vector";
  return "";
}

}  // namespace

Origin origin_of(const Device& device) { return {kReleaseNumber, checksum(device.architecture)}; }

std::string save_state(const Plan& plan, const Origin& origin, const Ledger& ledger) {
  Header header = header_of(plan);
  header.release = origin.release;
  header.architecture = origin.architecture;
  ByteWriter out;
  out.word(kStateVersion);
  for (const auto word : kHeaderWords) out.word(header.*word);
  ledger.save(out);
  return std::move(out).seal();
}

Origin restore_state(std::string_view state, const Plan& plan, Ledger& ledger) {
  ByteReader in(state);
  const Header saved = read_header(in);
  if (const std::string differs = difference(saved, header_of(plan)); !differs.empty()) {
    fail(Error::Kind::kBadState, "the saved state belongs to a request with {}", differs);
  }
  ledger.restore(in);
  ByteReader::require(in.done(), "it is too long");

  const u64 samples = plan.layout.round_down(ledger.position());
  if (samples > plan.samples.value) {
    fail(Error::Kind::kBadState, "the saved state already holds {} samples, more than the {} of this run",
         samples, plan.samples.value);
  }
  return {saved.release, saved.architecture};
}

u64 saved_seed(std::string_view state) {
  ByteReader in(state);
  return read_header(in).seed;
}

}  // namespace mcpi
