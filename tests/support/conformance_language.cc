// Loops that end early, branches, tables and many results, against the scalar evaluator.
#include "tests/support/conformance.h"
#include "tests/support/jobs.h"
#include "tests/support/language_models.h"
#include "tests/support/models.h"
#include "tests/support/plain_tally.h"

namespace mcpi::test {
namespace {

constexpr u64 kRaggedCount = 211;  // Several steps of a warp or a batch, and part of another.

// The samplers take turns with the precisions, starting from another for each model.
template <class Check>
void for_each_sampler(const NamedModels& models, Check check) {
  for (int first = 0; const auto& [name, source] : models) {
    for (int turn = first++; const SamplerInfo& sampler : kSamplers) {
      const bool single = turn++ % 2 == 1;
      SCOPED_TRACE(fmt::format("{} with {} in {}", name, sampler.name, single ? "single" : "double"));
      check(problem_of(source, {sampler.sampler, 9}, single ? Precision::kSingle : Precision::kDouble));
    }
  }
}

}  // namespace

TEST_P(Conformance, LoopsThatAreLeftPassTheirUnusedCoordinates) {
  for_each_sampler(leaving_models(), [&](const Problem& problem) {
    const Slice slice = far_slice(problem, 2 * kRaggedCount);
    expect_plain_tally(problem, slice, run(*prepare(problem), slice));
  });
}

TEST_P(Conformance, BranchesAndTablesMatchTheScalarEvaluator) {
  for_each_sampler(table_models(), [&](const Problem& problem) {
    const Slice slice = far_slice(problem, kRaggedCount);
    expect_plain_tally(problem, slice, run(*prepare(problem), slice));
  });
}

TEST_P(Conformance, ManyResultsHaveTheirMomentsAndRows) {
  for_each_sampler(wide_models(), [&](Problem problem) {
    problem.rows = problem.sampling.sampler == Sampler::kSobol || problem.sampling.sampler == Sampler::kSfc32;
    const Slice slice = far_slice(problem, kRaggedCount);
    expect_plain_tally(problem, slice, run(*prepare(problem), slice));
  });
}

TEST_P(Conformance, TheLargestTablesMatchTheScalarEvaluator) {
  for (const auto& [name, source] : largest_models()) {
    SCOPED_TRACE(name);
    for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
      const Problem problem = problem_of(source, {Sampler::kPhilox, 9}, precision);
      const Slice slice{0, 5};
      expect_plain_tally(problem, slice, run(*prepare(problem), slice));
    }
  }
}

// The sampler's own dimensions end before the loop, in its first passes, among those skipped, and after it.
TEST_P(Conformance, CoordinatesPastASamplersDimensionsArePadding) {
  const auto around = [](int before) -> model::Source {
    return {
        fmt::format("out early = sum(j in 1:{}, uniform(0, j)); s = 0\n"
                    "while bernoulli(0.4) limit 50 {{ s += uniform(0, 1) }}\n"
                    "out walk = s; out after = sum(j in 1:9, uniform(0, j))",
                    before)};
  };
  const Sampling short_lattice{Sampler::kLattice, 9, {1, 201367, 117137}};
  std::vector<Problem> problems = {problem_of(around(1), short_lattice, Precision::kSingle)};
  for (const Sampler sampler : {Sampler::kSobol, Sampler::kLattice}) {
    for (const int left : {-2, 3, 70, 105}) {
      problems.push_back(
          problem_of(around(static_cast<int>(info(sampler).max_dimensions) - left), {sampler, 9}));
    }
  }
  for (const Problem& problem : problems) {
    const int dimension = problem.model->model.program.dimension;
    SCOPED_TRACE(fmt::format("{} in {} dimensions", info(problem.sampling.sampler).name, dimension));
    ASSERT_GT(dimension, problem.sampling.own_dimensions());
    const Slice slice = far_slice(problem, 70);
    expect_plain_tally(problem, slice, run(*prepare(problem), slice));
  }
}

TEST_P(Conformance, ABrokenRuleFailsItsJobAtTheFirstSuchPoint) {
  for (const std::string text : {"over x = 0:1\nassert(x > 1e-3)\nout y = x",
                                 "over x = 0:1\nwhile x < 0.5 limit 9 { x *= 2 }\nout y = x",
                                 "over x = 0:1\nassert(x > 1e-3)\nout y = x + cumsum(zeros(300) + 1)"}) {
    for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
      const Request request = model_request(text, 1 << 14, sampler);
      const std::string message = std::get<Error>(attempt([&] { return run_inline(request, 1); })).what();
      EXPECT_THAT(message, testing::HasSubstr("line 2"));
      EXPECT_THAT([&] { summary_of(request); }, throws(Error::Kind::kBadInput, message));
    }
  }
}

}  // namespace mcpi::test
