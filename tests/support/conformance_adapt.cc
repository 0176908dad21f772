// Changes of variables against the scalar evaluator, and adaptation through a whole engine.
#include <set>

#include "engine/job/model_problem.h"
#include "tests/support/conformance.h"
#include "tests/support/hard_models.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"
#include "tests/support/plain_tally.h"

namespace mcpi::test {

void Conformance::expect_the_same_when_continued(Request request, u64 samples, const Estimate& whole) {
  Request start = request;
  start.samples = samples;
  request.state = submit(engine(), start)->last().state;
  const Estimate continued = submit(engine(), request)->last();
  EXPECT_EQ(bits_of(continued.summary), bits_of(whole.summary));
  EXPECT_TRUE(continued.state == whole.state);
}

TEST_P(Conformance, ChangedVariablesMatchTheScalarEvaluator) {
  const std::vector<std::string> texts = models_to_change();
  for (std::size_t turn = 0; const std::string& text : std::span(texts).first(4)) {
    const model::Model draft = model::compile_draft({text}, model::Aim::kEstimates);
    for (const model::Method& method : arbitrary_methods(draft.program)) {
      const Precision precision = turn % 3 == 2 ? Precision::kSingle : Precision::kDouble;
      const Problem problem{{kSamplers.at(turn % kSamplers.size()).sampler, 5},
                            std::make_shared<ModelProblem>(
                                make_model_problem(model::finish(draft, method, precision), precision))};
      SCOPED_TRACE(fmt::format("turn {}: {}", turn++, text));
      const Slice slice = far_slice(problem, 300);
      expect_plain_tally(problem, slice, run(*prepare(problem), slice));
    }
  }
}

TEST_P(Conformance, AdaptationReachesTrueValuesAndContinuesToTheSameBits) {
  for (const HardModel& hard : hard_models()) {
    if (!std::set<std::string>{"sharp_peak", "asian", "diagonal", "failure", "far_quantile"}.contains(
            hard.name))
      continue;
    SCOPED_TRACE(hard.name);
    Request request = model_request(hard.text, 1 << 18, Sampler::kSobol);
    request.adapt = true;
    const Estimate whole = submit(engine(), request)->last();
    EXPECT_NEAR(whole.summary.results.at(0).value, hard.value, hard.error * hard.value);

    expect_the_same_when_continued(request, 1 << 16, whole);
  }
}

}  // namespace mcpi::test
