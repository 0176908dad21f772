#include "tests/support/plain_tally.h"

#include <cmath>

#include "core/moments/accumulator.h"
#include "core/point_stream.h"
#include "core/samplers/lattice.h"
#include "core/samplers/padding.h"
#include "engine/job/model_problem.h"
#include "model/eval/evaluate.h"
#include "tests/support/models.h"

namespace mcpi::test {
namespace {

using Rows = std::vector<std::vector<double>>;  // By point and result.

// It reads the words of `model_words`, which would scramble the axes again for each point.
Rows evaluate_plainly(const Problem& problem, const Slice& slice, u64 replicate) {
  const model::Model& model = problem.model->model;
  const Sampling& sampling = problem.sampling;
  std::vector<u32> words(std::max(model.program.dimension, 1));
  const std::span<u32> own = std::span(words).first(sampling.own_dimensions(words.size()));
  const PointStream next = point_stream(sampling, own.size(), replicate, slice.begin);
  Rows rows;
  for (u64 point = slice.begin; point < slice.end; ++point) {
    next(own);
    if (sampling.sampler == Sampler::kLattice) std::ranges::transform(own, own.begin(), tent);
    for (u32 j = own.size(); j < words.size(); ++j)
      words[j] = padding_coordinate(sampling.seed, replicate, low_word(point), j);
    rows.push_back(model::evaluate(model, words));
  }
  return rows;
}

ModelMoments moments_of(const Rows& rows, u64 first_point, std::span<const ResultPair> pairs) {
  std::vector<Accumulator<double>> sums(rows.at(0).size());
  std::vector<PairAccumulator> products(pairs.size());
  std::vector<Deviation> deviations(sums.size());
  for (u64 point = first_point; const std::vector<double>& row : rows) {
    for (std::size_t i = 0; i < sums.size(); ++i) deviations[i] = sums[i].add(row[i], point);
    for (std::size_t i = 0; i < pairs.size(); ++i)
      products[i].add(deviations[pairs[i].x], deviations[pairs[i].y]);
    ++point;
  }
  ModelMoments moments;
  std::ranges::transform(sums, std::back_inserter(moments.results), &Accumulator<double>::moments);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    moments.pairs.push_back(products[i].moments(sums[pairs[i].x], sums[pairs[i].y]));
  return moments;
}

// In single precision a comparison now and then falls the other way, so two samples may lie anywhere.
void expect_close(const Moments& found, const Moments& truth, Precision precision) {
  const double size = 1 + std::max(-truth.min, truth.max);
  EXPECT_EQ(found.count, truth.count);
  if (precision == Precision::kSingle) {
    EXPECT_NEAR(found.mean, truth.mean,
                1e-3 * size + 2 * (truth.max - truth.min) / static_cast<double>(truth.count));
    return;
  }
  EXPECT_NEAR(found.mean, truth.mean, 1e-9 * size);
  EXPECT_NEAR(found.min, truth.min, 1e-9 * size);
  EXPECT_NEAR(found.max, truth.max, 1e-9 * size);
  EXPECT_NEAR(found.standard_deviation(), truth.standard_deviation(), 1e-9 * size);
}

void expect_close(const ModelMoments& found, const ModelMoments& truth, const ModelProblem& problem) {
  ASSERT_EQ(found.results.size(), truth.results.size());
  ASSERT_EQ(found.pairs.size(), truth.pairs.size());
  for (std::size_t i = 0; i < truth.results.size() && !testing::Test::HasFailure(); ++i) {
    SCOPED_TRACE(problem.model.program.results[i].name);
    expect_close(found.results[i], truth.results[i], problem.precision);
  }
  const auto covariance = [](const CoMoments& pair) {
    return pair.products * pair.unit_x * pair.unit_y / static_cast<double>(pair.count);
  };
  const auto size = [&](int i) { return 1 + std::max(-truth.results[i].min, truth.results[i].max); };
  for (std::size_t i = 0; const auto [x, y] : problem.pairs) {
    const double stray = 8 / static_cast<double>(truth.pairs[i].count);
    const double share = problem.precision == Precision::kSingle ? 1e-3 + stray : 1e-9;
    EXPECT_NEAR(covariance(found.pairs[i]), covariance(truth.pairs[i]), share * size(x) * size(y));
    ++i;
  }
}

void expect_close(std::span<const double> found, const Rows& truth, Precision precision) {
  const bool single = precision == Precision::kSingle;
  const auto is_close = [&](double value, double expected) {
    return std::abs(value - expected) <= (single ? 1e-3 : 1e-9) * (1 + std::abs(expected));
  };
  int strays = 0;
  for (const std::vector<double>& row : truth) {
    strays += std::ranges::equal(found.first(row.size()), row, is_close) ? 0 : 1;
    found = found.subspan(row.size());
  }
  EXPECT_LE(strays, single ? 2 : 0) << "of the rows differ";
}

}  // namespace

Problem problem_of(const model::Source& source, const Sampling& sampling, Precision precision) {
  return {sampling, std::make_shared<ModelProblem>(make_model_problem(source, precision))};
}

Slice far_slice(const Problem& problem, u64 length) {
  const u64 tile = problem.model->tile_samples;
  const SamplerInfo& sampler = info(problem.sampling.sampler);
  const u64 begin = ((sampler.quasi_random() ? sampler.max_points : kMaxSamples) - length) / tile * tile;
  return sampler.quasi_random() ? Slice{begin, begin + length, u64{5} << 32, 2}
                                : Slice{begin, begin + length};
}

void expect_plain_tally(const Problem& problem, const Slice& slice, const Tally& tally) {
  const ModelProblem& model = *problem.model;
  const std::size_t each = problem.rows ? (slice.end - slice.begin) * model.model.program.results.size() : 0;
  ASSERT_EQ(tally.rows.size(), each * slice.replicates);
  for (u32 r = 0; r < slice.replicates; ++r) {
    const Rows rows = evaluate_plainly(problem, slice, slice.first_replicate + r);
    expect_close(total_of(tally, slice, r), moments_of(rows, slice.begin, model.pairs), model);
    if (problem.rows) expect_close(std::span(tally.rows).subspan(r * each, each), rows, model.precision);
  }
}

}  // namespace mcpi::test
