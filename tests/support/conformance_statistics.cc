// Bins against their plain definition, and statistics through a whole engine.
#include <cmath>

#include "tests/support/conformance.h"
#include "tests/support/jobs.h"
#include "tests/support/language_models.h"
#include "tests/support/models.h"

namespace mcpi::test {
namespace {

std::vector<u64> plain_bins(const Problem& problem, const Slice& slice, std::span<const double> rows) {
  const model::Model& model = problem.model->model;
  const BinSizes sizes = problem.bin_sizes();
  std::vector<u64> all(sizes.words() * slice.replicates);
  for (u32 r = 0; r < slice.replicates; ++r) {
    const BinWords words = sizes.split(std::span(all).subspan(r * sizes.words()));
    for (u64 point = slice.begin; point < slice.end;
         ++point, rows = rows.subspan(model.program.results.size())) {
      for (const Binning& binning : model.program.binnings)
        binning.add(model.values.data(), point, rows[binning.result],
                    binning.is_weighted() ? rows[binning.weight] : 1, words);
    }
  }
  return all;
}

}  // namespace

TEST_P(Conformance, BinsAreThoseOfTheRows) {
  for (std::size_t turn = 0; const auto& [name, source] : binning_models()) {
    for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
      const Sampler sampler = kSamplers.at(turn++ % kSamplers.size()).sampler;
      SCOPED_TRACE(fmt::format("{} with {}", name, info(sampler).name));
      Request request = model_request(source.text, 1 << 10, sampler, precision);
      request.state = run_inline(request).state;
      const Problem problem = make_plan(request, {}).problem;
      Problem of_rows = problem;
      of_rows.rows = true;
      const u64 tile = problem.model->tile_samples;
      const u32 replicates = problem.sampling.quasi_random() ? 2 : 1;
      for (const Slice slice :
           {Slice{0, 2 * tile + 19, 0, replicates}, Slice{15 * tile, 18 * tile, 0, replicates},
            Slice{200 * tile, 201 * tile + 77, 0, replicates}}) {
        const std::vector<u64> expected = plain_bins(problem, slice, run(*prepare(of_rows), slice).rows);
        EXPECT_TRUE(run(*prepare(problem), slice).bins == expected) << "from " << slice.begin;
      }
    }
  }
}

TEST_P(Conformance, StatisticsHaveTheSameBitsBesideOtherJobsAndWhenResumed) {
  std::vector<std::pair<Request, Estimate>> alone;
  for (const char* text : {kStatisticsModel, kWeightedModel}) {
    for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
      const Request request = model_request(text, GetParam().shared_count / 20, sampler);
      alone.emplace_back(request, submit(engine(), request)->last());
    }
  }
  submit(engine(), {.samples = kMaxSamples});
  for (auto [request, expected] : alone) {
    Request start = request;
    start.samples = expected.summary.samples / 3;
    request.state = submit(engine(), start)->last().state;
    request.history = true;
    const Estimate found = submit(engine(), request)->last();
    EXPECT_EQ(bits_of(found.summary), bits_of(expected.summary));
    EXPECT_TRUE(found.state == expected.state);
  }
}

TEST_P(Conformance, StatisticsReachTheirTrueValuesWithEverySampler) {
  for (std::size_t turn = 0; const SamplerInfo& sampler : kSamplers) {
    const Precision precision = turn++ % 2 == 0 ? Precision::kDouble : Precision::kSingle;
    const Summary plain = summary_of(model_request(kStatisticsModel, 1 << 20, sampler.sampler, precision));
    const Summary weighted = summary_of(model_request(kWeightedModel, 1 << 20, sampler.sampler, precision));
    for (std::size_t i = 0; const double truth : {1.0, std::sqrt(0.5), 2.326348, 2.062713, 0.3413447})
      EXPECT_TRUE(agrees(plain.results.at(i++), truth)) << sampler.name;
    for (std::size_t i = 0; const double truth : {0.5, std::sqrt(0.5), 0.5, 0.5204999})
      EXPECT_TRUE(agrees(weighted.results.at(i++), truth)) << sampler.name;
  }
}

}  // namespace mcpi::test
