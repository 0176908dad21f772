#include "tests/support/conformance.h"

#include <random>

#include "core/hit_test.h"
#include "core/point_stream.h"
#include "tests/support/await.h"
#include "tests/support/jobs.h"

namespace mcpi::test {
namespace {

struct Golden {
  u64 seed, begin, end, hits;
};

// From plain programs that follow the default stream's definition, and share no code with the kernels.
constexpr Golden kPhiloxGolden[] = {
    {42, 0, 1, 1},
    {0, 0, 2049, 1620},
    {42, 0, 65536, 51407},
    {~u64{0}, 0, 100001, 78693},
    {42, 0, 1000000, 785902},
    {0, 0, 1000003, 784951},
    {42, 0, 1000000000, 785386710},
    {~u64{0}, 0, 4294967297, 3373249510},
    {42, 0, 6000000000, 4712412169},
    {42, 0, 1000000000000, 785398414728},
    {42, 0, 10000000000000, 7853982391915},
    {42, 8796093012207, 8796093032209, 15681},
    {42, 999999999999990001, 1000000000000000000, 7831},
};

std::vector<u64> count_plainly(const Sampling& sampling, const Slice& slice) {
  std::vector<u64> hits(slice.replicates);
  for (u32 r = 0; r < slice.replicates; ++r) {
    const PointStream next = point_stream(sampling, 2, slice.first_replicate + r, slice.begin);
    u32 cell[2];
    for (u64 i = slice.begin; i < slice.end; ++i) {
      next(cell);
      hits[r] += is_hit(cell[0], cell[1]);
    }
  }
  return hits;
}

}  // namespace

void Conformance::SetUp() {
  backends = GetParam().open();
  if (backends.list.empty()) GTEST_SKIP() << backends.why_no_gpu;
}

std::shared_ptr<Kernel> Conformance::prepare(const Problem& problem) const {
  return await<std::shared_ptr<Kernel>>(
      [&](auto done) { backends.list[0]->prepare(problem, std::move(done)); });
}

Tally Conformance::run(Kernel& kernel, const Slice& slice) {
  return await<Tally>([&](auto done) { kernel.run(slice, std::move(done)); });
}

std::vector<u64> Conformance::run(const Sampling& sampling, const Slice& slice) const {
  return run(*prepare({sampling}), slice).hits;
}

Engine& Conformance::engine() {
  if (!engine_) engine_ = std::make_unique<Engine>(std::move(backends), EngineOptions{});
  return *engine_;
}

Summary Conformance::summary_of(const Request& request) { return submit(engine(), request)->last().summary; }

u64 Conformance::run_in_slices(const Sampling& sampling, u64 begin, u64 end, u64 slice_size) const {
  u64 hits = 0;
  for (; begin < end; begin += slice_size)
    hits += run(sampling, {begin, std::min(begin + slice_size, end)}).at(0);
  return hits;
}

TEST_P(Conformance, GivesTheGoldenCountsForAnySliceSize) {
  for (const auto [seed, begin, end, hits] : kPhiloxGolden) {
    if (end - begin > 1'000'003) continue;
    for (const u64 slice_size : {u64{4099}, u64{1} << 17, end}) {
      EXPECT_EQ(run_in_slices({Sampler::kPhilox, seed}, begin, end, slice_size), hits)
          << end << " by " << slice_size;
    }
  }
  EXPECT_EQ(run_in_slices({Sampler::kPhilox, 0}, 0, 2049, 1), 1620);
}

TEST_P(Conformance, GivesTheGoldenCountsThroughTheEngine) {
  for (const auto [seed, begin, end, hits] : kPhiloxGolden) {
    if (begin != 0 || !affords(end)) continue;
    const Summary summary = summary_of({.seed = seed, .samples = end});
    EXPECT_EQ(summary.samples, end);
    EXPECT_EQ(summary.hits, hits);
  }
}

TEST_P(Conformance, EverySamplerCountsItsOwnPointsInRaggedSlices) {
  std::mt19937_64 random(1);
  for (const SamplerInfo& sampler : kSamplers) {
    const u64 range = sampler.quasi_random() ? sampler.max_points : kMaxSamples;
    for (int i = 0; i < 12; ++i) {
      const u64 length = 1 + random() % (i % 2 == 0 ? 300'000 : 300);
      const u64 starts[] = {0, range - length, random() % (range - length)};
      Slice slice{starts[i % 3], starts[i % 3] + length};
      if (sampler.quasi_random()) slice = {slice.begin, slice.end, random() >> (24 + 3 * i), 2};
      const Sampling sampling{sampler.sampler, random()};
      EXPECT_EQ(run(sampling, slice), count_plainly(sampling, slice))
          << sampler.name << ", " << slice.begin << " to " << slice.end;
    }
  }
}

// Among this many points, some are too near the arc for single precision.
TEST_P(Conformance, EverySamplerIsExactOverWholeTiles) {
  for (const SamplerInfo& sampler : kSamplers) {
    const Slice slice = sampler.quasi_random() ? Slice{0, 1 << 20, 0, 4} : Slice{0, 1 << 22};
    EXPECT_EQ(run({sampler.sampler, 7}, slice), count_plainly({sampler.sampler, 7}, slice)) << sampler.name;
  }
}

TEST_P(Conformance, TakesTheMostReplicatesThatASliceMayHave) {
  const Slice slice{3, 10, 5, kMaxSliceReplicates};
  for (const Sampler sampler : {Sampler::kSobol, Sampler::kLattice}) {
    EXPECT_EQ(run({sampler, 1}, slice), count_plainly({sampler, 1}, slice));
  }
}

TEST_P(Conformance, UsesTheUsersGeneratingVector) {
  const Sampling own{Sampler::kLattice, 3, {1, 201367}};
  const Slice slice{0, 1 << 18, 0, 3};
  EXPECT_EQ(run(own, slice), count_plainly(own, slice));
  EXPECT_NE(run(own, slice), run({Sampler::kLattice, 3}, slice));
}

TEST_P(Conformance, EverySamplerGivesTheSameCountBesideOtherJobs) {
  std::vector<std::pair<Request, std::shared_ptr<Recorder>>> jobs;
  for (const SamplerInfo& sampler : kSamplers) {
    const Request request{.sampler = sampler.sampler, .seed = 42, .samples = GetParam().shared_count};
    jobs.emplace_back(request, submit(engine(), request));
  }
  for (const auto& [request, job] : jobs) {
    const Summary expected = run_inline(request).summary;
    EXPECT_EQ(job->last().summary.hits, expected.hits);
    EXPECT_EQ(job->last().summary.results.at(0).upper, expected.results.at(0).upper);
  }
}

}  // namespace mcpi::test
