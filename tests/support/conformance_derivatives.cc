// Derivatives and Sobol' indices through a whole engine.
#include "tests/support/conformance.h"
#include "tests/support/derivative_models.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi::test {

TEST_P(Conformance, DerivativesReachTrueValuesAndContinueToTheSameBits) {
  for (std::size_t turn = 0; const Studied& each : studied_models()) {
    SCOPED_TRACE(each.name);
    Request request = each.request(1 << 18, turn % 2 == 0 ? Sampler::kPhilox : Sampler::kSobol);
    request.model = {each.source, turn++ % 3 == 2 ? Precision::kSingle : Precision::kDouble};
    const Estimate whole = submit(engine(), request)->last();
    const auto found = std::span(whole.summary.results).last(each.truths.size());
    for (std::size_t i = 0; i < found.size(); ++i)
      EXPECT_NEAR(found[i].value, each.truths[i], 2.5 * found[i].half_width()) << found[i].name;

    expect_the_same_when_continued(request, 1 << 16, whole);
  }
}

// The truths are from long simulations.
TEST_P(Conformance, PathsHaveTheirGreeks) {
  Request request = model_request("", 1 << 16, Sampler::kSobol);
  ModelRequest asian = example("asian");
  std::string& text = asian.source.text;
  text.replace(text.find("100 * exp"), 3, "spot").insert(0, "param spot = 100\n");
  asian.source.derivatives = {"volatility", "rate"};
  asian.source.second_derivatives = {"spot"};
  request.model = asian;
  request.adapt = true;
  const std::vector<Result> greeks = submit(engine(), request)->last().summary.results;
  for (std::size_t i = 1; const double truth : {21.94, 24.90, 0.5899, 0.0321})
    EXPECT_TRUE(agrees(greeks.at(i++), truth, 1e-3 * truth));

  ModelRequest heston = example("heston_barrier");
  heston.source.derivatives = {"barrier"};
  request.model = heston;
  request.adapt = false;
  const Result barrier = submit(engine(), request)->last().summary.results.at(1);
  EXPECT_TRUE(agrees(barrier, 0.344, 0.0015));
  EXPECT_LT(barrier.half_width(), 0.05);
}

}  // namespace mcpi::test
