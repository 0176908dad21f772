// Every kernel and every path through it, on so few samples that Oclgrind can run them too.
#include "core/hit_test.h"
#include "core/point_stream.h"
#include "tests/gpu/opencl/device.h"
#include "tests/support/jobs.h"
#include "tests/support/language_models.h"
#include "tests/support/models.h"
#include "tests/support/plain_tally.h"

namespace mcpi::gpu::opencl {
namespace {

constexpr const char* kLeavingModel =
    "s = 0; while bernoulli(0.5) and s < 1 limit 9 { s += 0.4 }; s + normal(0, 1)";

class OpenClKernels : public OnDevice {
 protected:
  void expect_plain(const Problem& problem, const Slice& slice) {
    test::expect_plain_tally(problem, slice, run(problem, slice));
  }
};

TEST_F(OpenClKernels, CountPiAcrossTheEndOfATile) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Sampling sampling{sampler.sampler, 3};
    const Slice slice{130'001, 132'000, 0, sampler.quasi_random() ? 2U : 1U};
    std::vector<u64> expected(slice.replicates);
    for (u32 r = 0; r < slice.replicates; ++r) {
      const PointStream next = point_stream(sampling, 2, r, slice.begin);
      for (u64 point = slice.begin; point < slice.end; ++point) {
        u32 cell[2];
        next(cell);
        expected[r] += is_hit(cell[0], cell[1]);
      }
    }
    EXPECT_EQ(run({sampling}, slice).hits, expected) << sampler.name;
  }
}

TEST_F(OpenClKernels, LeaveLoopsWithEverySampler) {
  for (int turn = 0; const SamplerInfo& sampler : kSamplers) {
    SCOPED_TRACE(sampler.name);
    const Problem problem = test::problem_of({kLeavingModel}, {sampler.sampler, 9},
                                             turn++ % 2 == 0 ? Precision::kDouble : Precision::kSingle);
    expect_plain(problem, test::far_slice(problem, 131));
  }
}

TEST_F(OpenClKernels, KeepTablesAndManyResultsInMemory) {
  const Problem problem =
      test::problem_of({"z = normal(zeros(40), 1); out y = cumsum(z); out g = gamma_dist(2, 1)"},
                       {Sampler::kLattice, 9, {1, 201367}});
  expect_plain(problem, {0, 259, 1, 2});
}

TEST_F(OpenClKernels, SumPairsAndEarlyPointsAtAnyScale) {
  const Problem problem = test::problem_of(
      {"over x = 0:1; out a = 1e-250 * x; out b = x^2; report r = mean(a) / mean(b)"}, {Sampler::kSobol, 9});
  const Slice slice{0, problem.model->tile_samples + 3};
  const Tally tally = run(problem, slice);
  test::expect_plain_tally(problem, slice, tally);
  const ModelMoments first = tally.block(0);
  EXPECT_NEAR(correlation(first.pairs.at(0), first.results[0], first.results[1]), std::sqrt(15) / 4, 1e-4);
}

TEST_F(OpenClKernels, CountEverySampleIntoBins) {
  for (const char* text : {test::kStatisticsModel, test::kWeightedModel}) {
    Request request = test::model_request(text, 1 << 10);
    request.state = test::run_inline(request).state;
    const Problem problem = make_plan(request, {}).problem;
    const model::Model& model = problem.model->model;
    std::vector<u64> words = run(problem, {0, 1500}).bins;
    const std::vector<BinTotal> bins =
        read_bins(model.program.binnings, model.values, problem.bin_sizes().split(words));
    double counted = 0;
    for (const BinTotal& bin : bins) counted += bin.count;
    ASSERT_FALSE(model.program.binnings.empty());
    EXPECT_EQ(counted, 1500 * model.program.binnings.size());
  }
}

}  // namespace
}  // namespace mcpi::gpu::opencl
