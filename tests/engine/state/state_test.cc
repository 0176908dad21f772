#include <cmath>
#include <random>

#include "tests/engine/state/states.h"

namespace mcpi {
namespace {

using test::resuming;
using test::run_inline;
using test::with_word;

TEST(State, ARunBrokenAfterEverySliceEndsWithTheSameBits) {
  for (const SamplerInfo& sampler : kSamplers) {
    for (const std::optional<double> tolerance : {std::optional<double>(), std::optional(2e-3)}) {
      Request request{.sampler = sampler.sampler,
                      .seed = 11,
                      .replicates = 3,
                      .samples = 5'000'000,
                      .tolerance = tolerance};
      const Estimate unbroken = run_inline(request);
      Estimate part;
      while (part.stop_reason == StopReason::kNone) {
        part = run_inline(request, 300'000, 1);
        request.state = part.state;
        request.seed.reset();
      }
      EXPECT_EQ(part.state, unbroken.state) << sampler.name;
      EXPECT_EQ(part.summary.results.at(0).upper, unbroken.summary.results.at(0).upper);
      EXPECT_EQ(run_inline(request, 1, 0).stop_reason, unbroken.stop_reason);
    }
  }
}

TEST(State, ALargerCountExtendsAFinishedRun) {
  const std::string state = run_inline({.seed = 42, .samples = 65537}).state;
  EXPECT_EQ(run_inline({.samples = 1'000'000, .state = state}).summary.hits, 785902);
  EXPECT_THAT(resuming({.samples = 1000}, state),
              test::throws(Error::Kind::kBadState, "already holds 65537"));
}

TEST(State, BelongsToOneRequest) {
  const Request request{.sampler = Sampler::kLattice, .seed = 1, .samples = 1024};
  const std::string state = run_inline(request).state;
  const std::pair<Request, const char*> others[] = {
      {{.sampler = Sampler::kSobol}, "the sampler lattice, not sobol"},
      {{.sampler = Sampler::kLattice, .seed = 2}, "the seed 1, not 2"},
      {{.sampler = Sampler::kLattice, .replicates = 32}, "16 replicates, not 32"},
      {{.sampler = Sampler::kLattice, .generating_vector = {1, 3}}, "another generating vector"},
  };
  for (const auto& [other, difference] : others) {
    EXPECT_THAT(resuming(other, state), test::throws(Error::Kind::kBadState, difference));
  }
  EXPECT_THAT(resuming(request, with_word(state, 0, 3)),
              test::throws(Error::Kind::kBadState, "format version 3"));
}

TEST(State, ALaterReleasesRecordIsSkippedIfItsTagIsOdd) {
  const std::string state = run_inline({.seed = 42, .samples = 65537}).state;
  const auto with_record = [&](u64 tag) {
    ByteWriter out;
    out.append(unseal(state));
    out.word(tag);
    out.text("of any length");
    return seal(out.bytes());
  };
  EXPECT_EQ(run_inline({.samples = 1'000'000, .state = with_record(1001)}).summary.hits, 785902);
  EXPECT_THAT(resuming({}, with_record(1000)), test::throws(Error::Kind::kBadState, "needs a newer mcpi"));
  EXPECT_THAT(resuming({}, with_record(static_cast<u64>(Tag::kSums))),
              test::throws(Error::Kind::kBadState, "a record twice"));
  EXPECT_THAT(resuming({}, Records().serialize()), test::throws(Error::Kind::kBadState, "lacks a record"));
}

TEST(State, AnyFlippedBitOrCutIsRefused) {
  const Request request{.seed = 1, .samples = 1000};
  const std::string state = run_inline(request).state;
  const auto damaged = test::throws(Error::Kind::kBadState, "damaged");
  for (std::size_t i = 0; i < state.size(); ++i) {
    std::string flipped = state;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << i % 8));
    EXPECT_THAT(resuming(request, flipped), damaged);
    EXPECT_THAT(resuming(request, state.substr(0, i + 1) + (i + 1 == state.size() ? "x" : "")), damaged);
  }
}

TEST(State, AForgedOneIsRefusedOrGivesAPossibleEstimate) {
  std::mt19937_64 random(1);
  int refused = 0;
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kLattice}) {
    Request request{.sampler = sampler, .replicates = 2, .samples = 3 << 20, .tolerance = 1e-9};
    const std::string state = run_inline(request, 1 << 14, 90).state;
    for (int i = 0; i < 1000; ++i) {
      request.state = with_word(state, random() % (state.size() / 8), random() >> random() % 64);
      try {
        for (const Result& pi : run_inline(request, 1 << 12, 2).summary.results) {
          EXPECT_TRUE(pi.value >= 0 && pi.value <= 4 && std::isfinite(pi.half_width()));
        }
      } catch (const Error& error) {
        EXPECT_EQ(error.kind(), Error::Kind::kBadState);
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace mcpi
