// The distributions, sample by sample, against the scalar evaluator, which uses no table.
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "core/point_stream.h"
#include "model/eval/evaluate.h"
#include "tests/support/conformance.h"
#include "tests/support/plain_tally.h"

namespace mcpi::test {
namespace {

// Every kind of table, and draws that have none. Single precision holds each argument exactly.
constexpr const char* kDrawsOfOne = R"(
out r = [gamma_dist(one / 1024, 1), gamma_dist(1e6 * one, 2), beta_dist(one / 2, 3), student_t(one),
         truncated_normal(0, one, 40, inf), pert(1, 2 * one, 5), triangular(1, 2 * one, 5), pareto(3 * one, 2),
         gumbel(30, one), binomial(100 * one, 1 / 64), binomial(1e9 * one, 0.75), poisson(50 * one),
         negative_binomial(2.5 * one, 0.25), negative_binomial(one / 2, 2^-20), beta_dist(2^-30 * one, 1),
         poisson(2^30 * one)])";

}  // namespace

TEST_P(Conformance, DrawsAreTheirQuantilesWithFixedArgumentsAndWithDrawnOnes) {
  constexpr u64 kSamples = 1000;
  const Sampling sampling{Sampler::kPhilox, 5};
  for (const std::string one : {"param one = 1", "one = 1 + floor(uniform(0, 1))"}) {
    for (const auto& [precision, error, least] :
         {std::tuple{Precision::kDouble, 1e-9, 1e-280}, {Precision::kSingle, 1e-5, 1e-37}}) {
      Problem problem = problem_of({one + kDrawsOfOne}, sampling, precision);
      problem.rows = true;
      const model::Model& model = problem.model->model;
      const std::vector<double> rows = run(*prepare(problem), {0, kSamples}).rows;
      ASSERT_EQ(rows.size(), kSamples * model.program.results.size());
      for (u64 point = 0, at = 0; point < kSamples; ++point) {
        const std::vector<u32> words = model_words(sampling, model.program.dimension, 0, point);
        for (int draw = 1; const double truth : model::evaluate(model, words, precision)) {
          ASSERT_NEAR(rows[at++], truth, error * std::abs(truth) + least) << one << ", draw " << draw;
          ++draw;
        }
      }
    }
  }
}

}  // namespace mcpi::test
