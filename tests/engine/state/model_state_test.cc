#include <cmath>
#include <random>

#include "tests/engine/state/states.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::bits_of;
using test::resuming;
using test::run_inline;
using test::with_word;

constexpr std::size_t kTileWord = 9;

Request ratio_request(u64 samples, Sampler sampler = Sampler::kPhilox) {
  Request request = test::model_request(
      "param p = 1; over x = 0:1; out a = p * x^2; out b = 1e-177 * (1 + x); out hit = x < 0.3; out k = 2\n"
      "report r = mean(b) / mean(a)",
      samples, sampler);
  if (info(sampler).quasi_random()) request.replicates = 2;
  return request;
}

u64 tile_of(const Request& request) { return make_plan(request, {}).problem.model->tile_samples; }

// The lattice's run passes from growing its replicates to adding one.
TEST(ModelState, ARunBrokenAfterEverySliceEndsWithTheSameBits) {
  for (const SamplerInfo& sampler : kSamplers) {
    Request request =
        ratio_request(sampler.sampler == Sampler::kLattice ? 3 << 20 : 500'001, sampler.sampler);
    const Estimate unbroken = run_inline(request, u64{1} << 40);
    Estimate part = run_inline(request, 1, 2);
    while (part.stop_reason == StopReason::kNone) {
      request.state = part.state;
      part = run_inline(request, 100'000, 1);
    }
    EXPECT_TRUE(part.state == unbroken.state) << sampler.name;
    EXPECT_EQ(bits_of(part.summary), bits_of(unbroken.summary));
    EXPECT_THAT(part.summary.warnings, testing::Not(test::has_warning(Warning::Code::kStateMoved)));
  }
}

TEST(ModelState, AToleranceStopsAtTheSameCountWhenResumed) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    Request request = ratio_request(kMaxSamples, sampler);
    request.relative_tolerance = sampler == Sampler::kPhilox ? 1e-2 : 2e-5;
    const Estimate unbroken = run_inline(request);
    for (const std::string& state :
         {run_inline(request, 1, 20).state, run_inline(request, 1, 33).state, unbroken.state}) {
      request.state = state;
      EXPECT_EQ(bits_of(run_inline(request, 1).summary), bits_of(unbroken.summary));
    }
  }
}

TEST(ModelState, EndsAtTheLastWholeTile) {
  const u64 tile = tile_of(ratio_request(1));
  Request longer = ratio_request(5 * tile);
  const std::string unbroken = bits_of(run_inline(longer).summary);
  longer.state = run_inline(ratio_request(3 * tile + 7)).state;
  EXPECT_EQ(run_inline(longer, 1, 0).summary.samples, 3 * tile);
  EXPECT_EQ(bits_of(run_inline(longer).summary), unbroken);
}

TEST(ModelState, BelongsToTheProgramItsValuesAndThePrecision) {
  const std::string state = run_inline(ratio_request(1000)).state;
  const auto refused = [&](const Request& other, const char* why) {
    EXPECT_THAT(resuming(other, state), test::throws(Error::Kind::kBadState, why));
  };
  const model::Source source = ratio_request(1).model.value_or(ModelRequest{}).source;
  refused({}, "another problem");
  refused(test::model_request("uniform(0, 1)", 1000), "another model");
  refused({.model = ModelRequest{{.text = source.text, .settings = {{"p", 2}}}}}, "other values");
  refused({.model = ModelRequest{source, Precision::kSingle}}, "another precision");
}

TEST(ModelState, FromAnotherDeviceOrReleaseWarnsFromThenOn) {
  for (const std::size_t word : {1, 2}) {
    Request request = ratio_request(100'000);
    request.state = with_word(run_inline(request).state, word, 12345);
    for (int resumes = 0; resumes < 2; ++resumes) {
      const Estimate estimate = run_inline(request);
      EXPECT_THAT(estimate.summary.warnings, test::has_warning(Warning::Code::kStateMoved));
      request.state = estimate.state;
    }
  }
}

TEST(ModelState, FromAReleaseWithSmallerTilesKeepsWhatFitsOurs) {
  const u64 tile = tile_of(ratio_request(1));
  const Estimate whole = run_inline(ratio_request(2 * tile));

  // Half a tile more, for which the one block is given again.
  ByteReader in(whole.state);
  ByteWriter out;
  for (std::size_t i = 0; i < kTileWord; ++i) out.word(in.word());
  out.word(in.word() / 2);
  out.word(in.word() + tile / 2);
  std::vector<u64> block;
  while (!in.done()) block.push_back(in.word());
  for (const u64 word : block) out.word(word);
  for (std::size_t i = 0; i < block.size(); ++i) out.word(i < 20 ? 0 : block[i]);

  Request request = ratio_request(4 * tile);
  request.state = std::move(out).seal();
  EXPECT_EQ(bits_of(run_inline(request, 1, 0).summary), bits_of(whole.summary));
}

TEST(ModelState, AForgedOneIsRefusedOrGivesFiniteResults) {
  std::mt19937_64 random(1);
  int refused = 0;
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kLattice}) {
    Request request = ratio_request(3 << 20, sampler);
    const std::string state = run_inline(request, 1, 11).state;
    for (int i = 0; i < 500; ++i) {
      const std::size_t word = kTileWord + random() % (state.size() / 8 - kTileWord);
      request.state = with_word(state, word, i % 2 == 0 ? random() : random() >> random() % 64);
      const auto outcome = attempt([&] { return run_inline(request, 1, i % 8 / 7).summary; });
      if (const Error* error = std::get_if<Error>(&outcome)) {
        EXPECT_EQ(error->kind(), Error::Kind::kBadState) << error->what();
        ++refused;
      } else if (const auto& summary = std::get<Summary>(outcome); !summary.undefined) {
        for (const Result& result : summary.results) EXPECT_TRUE(std::isfinite(result.half_width()));
      }
    }
  }
  EXPECT_GT(refused, 250);
}

}  // namespace
}  // namespace mcpi
