// Adaptation: that any method keeps every result, that the learned ones gain, and that their bounds hold.
#include <cmath>

#include "engine/job/adapting.h"
#include "engine/state/saved_method.h"
#include "tests/engine/state/states.h"
#include "tests/support/hard_models.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

Request adapting(const std::string& text, u64 samples = 1 << 16, Sampler sampler = Sampler::kSobol) {
  Request request = test::model_request(text, samples, sampler);
  request.adapt = true;
  return request;
}

// A state that was saved as soon as the pilot had chosen this method.
std::string state_with(const model::Method& method, const Request& request) {
  Records state = Records::parse(test::run_inline(request, 1, 0).state);
  ByteWriter& out = state.write(Tag::kAdapted);
  for (const u64 word : {0, 1, 0, 0}) out.word(word);
  save_method(method, out);
  state.write(Tag::kSums).word(1);
  state.write(Tag::kSums).word(0);
  return state.serialize();
}

TEST(Adapt, AnyMethodKeepsEveryResult) {
  for (const std::string& text : test::models_to_change()) {
    const Summary plain = test::run_inline(test::model_request(text, 1 << 19, Sampler::kSobol)).summary;
    for (const model::Method& method : test::arbitrary_methods(model::compile({text}).program)) {
      Request request = adapting(text, 1 << 18);
      request.state = state_with(method, request);
      const Estimate changed = test::run_inline(request);
      SCOPED_TRACE(text + ": " + changed.adaptation.value_or(Adaptation()).description);
      ASSERT_EQ(changed.summary.results.size(), plain.results.size());
      for (std::size_t i = 0; i < plain.results.size(); ++i)
        EXPECT_TRUE(test::agrees(changed.summary.results[i], plain.results[i].value,
                                 plain.results[i].standard_error));
    }
  }
}

TEST(Adapt, LeavesAloneWhatItCannotHelpAndSaysSo) {
  for (const char* text : {"2 + 2", "cos(sqrt(sum(normal(zeros(9), 1)^2) / 2))"}) {
    const Estimate estimate = test::run_inline(adapting(text));
    EXPECT_THAT(estimate.adaptation.value_or(Adaptation()).description, testing::HasSubstr("nothing better"));
    EXPECT_EQ(test::bits_of(estimate.summary),
              test::bits_of(test::run_inline(test::model_request(text, 1 << 16, Sampler::kSobol)).summary));
  }
}

TEST(Adapt, AnEventThatItCannotFindIsAWarning) {
  const Summary summary =
      test::run_inline(adapting("floor(1e7 * uniform(0, 1) * uniform(0, 1) * sin(uniform(0, 1e6))) == 1e8"))
          .summary;
  EXPECT_THAT(summary.warnings, test::has_warning(Warning::Code::kUnsettled));
  EXPECT_EQ(summary.results.at(0).support, Support::kNone);
}

TEST(Adapt, TailsThatDrawsCannotResolveWidenTheBoundOrVoidIt) {
  const std::vector<std::pair<const char*, double>> cases = {
      {"poisson(3) >= 15", 6.703859e-7},
      {"gamma_dist(2, 1) + gamma_dist(3, 1) > 30", 3.624301e-9},
      {"gamma_dist(2, 1) + gamma_dist(3, 1) > 38", 3.038e-12},
      {"report q = quantile(gamma_dist(3, 1), 1 - 1e-11)", 31.605},
      {"report tail = shortfall(student_t(3), 1 - 1e-7)", 333.861},
      {"over x = 0:1; x^-0.97", 100.0 / 3},
  };
  for (const auto& [text, truth] : cases) {
    const Result result = test::run_inline(adapting(text, 1 << 20)).summary.results.at(0);
    EXPECT_TRUE(result.support == Support::kNone || test::covers(result, truth)) << text;
  }
}

TEST(Adapt, WorksWithAPseudoRandomSamplerAndInSinglePrecision) {
  for (const test::HardModel& hard : test::hard_models()) {
    if (hard.name == "parabola") continue;  // Its log-weight is too large for single precision.
    Request request = test::model_request(hard.text, 1 << 16, Sampler::kPhilox, Precision::kSingle);
    request.adapt = true;
    const Result result = test::run_inline(request).summary.results.at(0);
    EXPECT_TRUE(test::agrees(result, hard.value)) << hard.name;
    EXPECT_LT(result.standard_error, 0.1 * hard.value) << hard.name;
  }
}

TEST(Adapt, AStateIsNotTakenForThatOfAPlainRun) {
  Request request = adapting("normal(0, 1) > 5");
  const std::string state = test::run_inline(request).state;
  request.adapt = false;
  EXPECT_THAT(test::resuming(request, state), test::throws(Error::Kind::kBadState, "adapt"));
}

TEST(Adapt, AForgedMethodGivesAnAnswerOrARefusal) {
  for (const char* text : {"normal(0, 1) * normal(0, 1) > 12", "over x = 0:1; 1 / (1e-6 + x^2)"}) {
    const std::string state = test::run_inline(adapting(text, 1 << 10)).state;
    const std::size_t first = test::start_of(Tag::kAdapted, state);
    for (std::size_t word = first; word < std::min(first + 48, state.size() / sizeof(u64) - 1); ++word) {
      const u64 forged = std::array{u64{2}, std::bit_cast<u64>(-1e300), u64{0}}.at(word % 3);
      const auto outcome = attempt([&] {
        test::resuming(adapting(text, 1 << 11), test::with_word(state, word, forged))();
        return true;
      });
      const Error* error = std::get_if<Error>(&outcome);
      EXPECT_TRUE(error == nullptr || error->kind() != Error::Kind::kFailed) << word - first;
    }
  }
}

class AdaptedCoverage : public testing::TestWithParam<test::HardModel> {
 protected:
  struct Counts {
    int covered = 0;
    int warned = 0;
    int far_off = 0;  // By over three half-widths, with no warning.
    double squares = 0;
  };

  static Counts over(int seeds) {
    Counts counts;
    Request request = adapting(GetParam().text, GetParam().name == "parabola" ? 1 << 13 : 1 << 16);
    for (int seed = 1; seed <= seeds; ++seed) {
      request.seed = seed;
      const Summary summary = test::run_inline(request).summary;
      const Result& result = summary.results.at(0);
      counts.covered += test::covers(result, GetParam().value);
      counts.warned += !summary.warnings.empty();
      counts.far_off +=
          summary.warnings.empty() && std::abs(result.value - GetParam().value) > 3 * result.half_width();
      counts.squares += std::pow(result.value / GetParam().value - 1, 2);
    }
    return counts;
  }
};

TEST_P(AdaptedCoverage, OverAFewSeeds) {
  constexpr int kSeeds = 6;
  const Counts counts = over(kSeeds);
  EXPECT_LT(std::sqrt(counts.squares / kSeeds), GetParam().error / 2);
  EXPECT_EQ(counts.far_off, 0);
  EXPECT_LE(counts.warned, kSeeds / 2);
}

TEST_P(AdaptedCoverage, DISABLED_InFull) {
  constexpr int kSeeds = 400;
  const Counts counts = over(kSeeds);
  fmt::print("{}: covered {}, warned {}, far off {}, error {:.1e}\n", GetParam().name, counts.covered,
             counts.warned, counts.far_off, std::sqrt(counts.squares / kSeeds));
  EXPECT_GE(counts.covered, 0.92 * kSeeds);
  EXPECT_LE(counts.far_off, 0.01 * kSeeds);
}

INSTANTIATE_TEST_SUITE_P(Adapt, AdaptedCoverage, testing::ValuesIn(test::hard_models()),
                         [](const auto& hard) { return hard.param.name; });

}  // namespace
}  // namespace mcpi
