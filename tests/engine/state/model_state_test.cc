#include <cmath>
#include <random>

#include "tests/engine/state/states.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::bits_of;
using test::resuming;
using test::run_inline;
using test::start_of;
using test::with_word;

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

TEST(ModelState, KnowsAModelByItsListingOrByItsTokens) {
  const auto request_for = [](const model::Source& source) {
    return Request{.model = ModelRequest{source}, .seed = 1, .samples = 100'000};
  };
  const char* const text = "param a = 1; param b = 2; x = normal(a, b); x^2";
  const Estimate saved = run_inline(request_for({.text = text, .settings = {{"a", 3}, {"b", 4}}}));
  const auto continued = [&](const model::Source& source, const std::string& state) {
    Request request = request_for(source);
    request.state = state;
    return attempt([&] { return run_inline(request, 1, 0); }).index() == 0;
  };
  const model::Source renamed{"param m = 3; param s = 4; y = normal(m, s); y^2"};
  const model::Source respaced{.text = "\nparam a=1\n\nparam b=2 # spread\nx=normal(a,b);x^2\n",
                               .settings = {{"b", 4}, {"a", 3}}};
  EXPECT_TRUE(continued(renamed, saved.state));

  // As if another release's compiler had written it.
  const std::string other = with_word(saved.state, start_of(Tag::kModel, saved.state), 12345);
  EXPECT_TRUE(continued(respaced, other));
  EXPECT_FALSE(continued(renamed, other));
  EXPECT_FALSE(continued({.text = text, .settings = {{"a", 4}, {"b", 3}}}, other));
}

TEST(ModelState, FromAnotherDeviceOrReleaseWarnsFromThenOn) {
  for (const std::size_t word : {0, 1}) {
    Request request = ratio_request(100'000);
    const std::string state = run_inline(request).state;
    request.state = with_word(state, start_of(Tag::kOrigin, state) + word, 12345);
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
  const Records saved = Records::parse(whole.state);
  Records state;
  for (const Tag tag : {Tag::kRun, Tag::kModel, Tag::kOrigin})
    state.write(tag).append(saved.read(tag).rest());
  ByteReader in = saved.read(Tag::kSums);
  ByteWriter& out = state.write(Tag::kSums);
  out.word(in.word() / 2);
  out.word(in.word() + tile / 2);
  std::vector<u64> block;
  while (!in.done()) block.push_back(in.word());
  for (const u64 word : block) out.word(word);
  for (std::size_t i = 0; i < block.size(); ++i) out.word(i < 20 ? 0 : block[i]);

  Request request = ratio_request(4 * tile);
  request.state = state.serialize();
  EXPECT_EQ(bits_of(run_inline(request, 1, 0).summary), bits_of(whole.summary));
}

TEST(ModelState, AForgedOneIsRefusedOrGivesFiniteResults) {
  std::mt19937_64 random(1);
  int refused = 0;
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kLattice}) {
    Request request = ratio_request(3 << 20, sampler);
    const std::string state = run_inline(request, 1, 11).state;
    const std::size_t sums = start_of(Tag::kSums, state);
    const std::size_t tails = start_of(Tag::kTails, state);
    for (int i = 0; i < 700; ++i) {
      const std::size_t word =
          i < 500 ? sums + random() % (tails - sums) : tails + random() % (state.size() / 8 - tails);
      request.state = with_word(state, word, i % 2 == 0 ? random() : random() >> random() % 64);
      const auto outcome = attempt([&] { return run_inline(request, 1, i % 8 / 7).summary; });
      if (const Error* error = std::get_if<Error>(&outcome)) {
        EXPECT_EQ(error->kind(), Error::Kind::kBadState) << error->what();
        refused += word < tails;
      } else if (const auto& summary = std::get<Summary>(outcome); !summary.undefined) {
        for (const Result& result : summary.results) EXPECT_TRUE(std::isfinite(result.half_width()));
      }
    }
  }
  EXPECT_GT(refused, 250);
}

}  // namespace
}  // namespace mcpi
