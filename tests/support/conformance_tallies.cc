// A model's tallies against the scalar evaluator, and against each other when the work is cut differently.
#include <cmath>

#include "core/moments/accumulator.h"
#include "core/moments/merge_counter.h"
#include "core/point_stream.h"
#include "core/samplers/lattice.h"
#include "tests/model/random_model.h"
#include "tests/support/conformance.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"
#include "tests/support/plain_tally.h"

namespace mcpi::test {
namespace {

constexpr const char* kRatioModel =
    "over x = 0:1; z = normal(0, 1); out a = x * exp(z / 4); out b = 1 + x * z^2; out c = z > 1\n"
    "report ratio = mean(a) / mean(b)";

}  // namespace

TEST_P(Conformance, ModelsReadEachSamplersOwnWords) {
  for (const SamplerInfo& sampler : kSamplers) {
    for (const int dimensions : {1, 7, 1025}) {
      SCOPED_TRACE(fmt::format("{} in {} dimensions", sampler.name, dimensions));
      const Problem problem = problem_of({fmt::format("sum(j in 1:{}, sqrt(j) * uniform(0, 1))", dimensions)},
                                         {sampler.sampler, 77});
      const Slice slice = far_slice(problem, 2 * problem.model->tile_samples + 19);
      expect_plain_tally(problem, slice, run(*prepare(problem), slice));
    }
  }
}

// A uniform draw in double precision keeps every bit of its word.
TEST_P(Conformance, RowsHoldEachSamplesOwnWordsInOrder) {
  constexpr u32 kDimensions = 5;
  const char* const text =
      "over x[5] = 0:1; out a = x[1]; out b = x[2]; out c = x[3]; out d = x[4]; out e = x[5]";
  for (const SamplerInfo& sampler : kSamplers) {
    Problem problem = problem_of({text}, {sampler.sampler, 77});
    problem.rows = true;
    const Slice slice = far_slice(problem, problem.model->tile_samples + 19);
    std::vector<double> expected;
    for (u32 r = 0; r < slice.replicates; ++r) {
      const PointStream next =
          point_stream(problem.sampling, kDimensions, slice.first_replicate + r, slice.begin);
      for (u64 point = slice.begin; point < slice.end; ++point) {
        u32 words[kDimensions];
        next(words);
        for (const u32 word : words) {
          expected.push_back(((sampler.sampler == Sampler::kLattice ? tent(word) : word) + 0.5) * 0x1p-32);
        }
      }
    }
    EXPECT_TRUE(run(*prepare(problem), slice).rows == expected) << sampler.name;
  }
}

TEST_P(Conformance, RowsAreTheVerySamplesThatAreAveraged) {
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    Problem problem = problem_of({kRatioModel}, {Sampler::kPhilox, 5}, precision);
    const Slice slice{0, 2 * problem.model->tile_samples + 19};
    const ModelMoments averaged = total_of(run(*prepare(problem), slice), slice, 0);
    problem.rows = true;
    const std::vector<double> rows = run(*prepare(problem), slice).rows;
    std::vector<Accumulator<double>> sums(averaged.results.size());
    for (std::size_t i = 0; i < rows.size(); ++i) sums[i % sums.size()].add(rows[i], i);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      EXPECT_EQ(sums[i].moments().count, slice.samples());
      EXPECT_EQ(sums[i].moments().min, averaged.results[i].min);
      EXPECT_EQ(sums[i].moments().max, averaged.results[i].max);
      EXPECT_NEAR(sums[i].moments().mean, averaged.results[i].mean,
                  precision == Precision::kSingle ? 1e-7 : 1e-13);
    }
  }
}

TEST_P(Conformance, ExtremesAreNearlyAllThoseOfTheRows) {
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol, Sampler::kSfc32}) {
    Problem problem = problem_of({kRatioModel}, {sampler, 5});
    problem.replicates = info(sampler).quasi_random() ? 2 : 1;
    const auto kernel = prepare(problem);
    problem.rows = true;
    const auto row_kernel = prepare(problem);
    const u64 tile = problem.model->tile_samples;
    for (const u64 end : {tile - 100, 3 * tile, 300 * tile}) {
      SCOPED_TRACE(fmt::format("{} points of {}", end, info(sampler).name));
      const Slice slice{0, end, 0, problem.replicates};
      const std::vector<double> found = run(*kernel, slice).extremes;
      const std::vector<double> rows = run(*row_kernel, slice).rows;
      std::vector<Extremes> exact(3);
      for (std::size_t i = 0; i < rows.size(); ++i) exact[i % exact.size()].add(rows[i]);
      Tally expected;
      expected.set_extremes(exact);
      ASSERT_EQ(found.size(), expected.extremes.size());
      // Two of them may share a group, of which a device sees only one.
      const auto is_extreme = [&](double value) {
        return std::ranges::any_of(expected.extremes, [&](double other) {
          return std::abs(value - other) <= 1e-14 * std::abs(other);
        });
      };
      EXPECT_GE(std::ranges::count_if(found, is_extreme), std::ssize(found) * 8 / 10);
    }
  }
}

TEST_P(Conformance, ModelsUseTheUsersGeneratingVector) {
  const Problem problem = problem_of({kRatioModel}, {Sampler::kLattice, 3, {1, 201367}});
  const Slice slice{0, 512, 0, 3};
  expect_plain_tally(problem, slice, run(*prepare(problem), slice));
}

TEST_P(Conformance, RandomModelsMatchTheScalarEvaluator) {
  u64 seed = 0;
  for (const SamplerInfo& sampler : kSamplers) {
    for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
      for (int i = 0; i < 5; ++i) {
        const model::Source source = model::random_model(++seed).source;
        SCOPED_TRACE(fmt::format("seed {} with {}:\n{}", seed, sampler.name, source.text));
        const Problem problem = problem_of(source, {sampler.sampler, seed}, precision);
        const Slice slice = far_slice(problem, 300 + seed);
        expect_plain_tally(problem, slice, run(*prepare(problem), slice));
      }
    }
  }
}

TEST_P(Conformance, AModelsTilesHaveTheSameBitsInAnySlices) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Problem problem = problem_of({kRatioModel}, {sampler.sampler, 5});
    const auto kernel = prepare(problem);
    const u64 tile = problem.model->tile_samples;
    const u64 end = 11 * tile + tile / 3;
    const auto total = [&](u64 step, const Slice& replicates) {
      MergeCounter<ModelMoments> counter;
      for (u64 begin = 0; begin < end; begin += step) {
        const Tally tally = run(
            *kernel, {begin, std::min(begin + step, end), replicates.first_replicate, replicates.replicates});
        const std::size_t blocks = tally.levels.size();
        for (std::size_t i = blocks - blocks / replicates.replicates; i < blocks; ++i) {
          counter.push(tally.block(i), tally.levels[i]);
        }
      }
      return counter.total();
    };
    const u32 last = sampler.quasi_random() ? 2 : 0;
    const ModelMoments whole = total(end, {.replicates = last + 1});
    EXPECT_EQ(whole.results.at(0).count, end);
    EXPECT_EQ(whole.pairs.size(), 1);
    for (const u64 tiles : {1, 3, 4}) {
      EXPECT_EQ(total(tiles * tile, {.first_replicate = last}), whole) << sampler.name << " by " << tiles;
    }
  }
}

TEST_P(Conformance, AModelHasTheSameBitsBesideOtherJobsAndWhenResumed) {
  std::vector<std::pair<Request, Estimate>> alone;
  for (const SamplerInfo& sampler : kSamplers) {
    const Request request = model_request(kRatioModel, GetParam().shared_count / 20, sampler.sampler);
    alone.emplace_back(request, submit(engine(), request)->last());
  }

  submit(engine(), {.samples = kMaxSamples});
  std::vector<std::shared_ptr<Recorder>> jobs;
  for (auto [request, expected] : alone) {
    Request start = request;
    start.samples = expected.summary.samples / 3;
    request.state = submit(engine(), start)->last().state;
    request.history = true;
    jobs.push_back(submit(engine(), request));
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    EXPECT_EQ(bits_of(jobs[i]->last().summary), bits_of(alone[i].second.summary));
    EXPECT_TRUE(jobs[i]->last().state == alone[i].second.state);
  }
}

// The CPU's interpreter finds the same sample, so every device names the same point.
TEST_P(Conformance, AValueThatIsNotFiniteFailsItsJobAtTheFirstSuchPoint) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Request request =
        model_request("over x = 0:1; out a = x; out b = log(x - 1e-5)", 1 << 24, sampler.sampler);
    const auto inline_run = attempt([&] { return run_inline(request, 1); });
    const std::string message = std::get<Error>(inline_run).what();
    EXPECT_THAT(message, testing::HasSubstr("'b' is NaN at x = "));
    EXPECT_THAT([&] { summary_of(request); }, throws(Error::Kind::kBadInput, message));
  }
}

}  // namespace mcpi::test
