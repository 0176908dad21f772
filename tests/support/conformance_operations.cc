// Every operation against its scalar meaning, one sample at a time.
#include <cmath>
#include <limits>
#include <map>

#include "core/point_stream.h"
#include "engine/job/tile.h"
#include "model/eval/evaluate.h"
#include "model/ir/arithmetic.h"
#include "tests/model/probes.h"
#include "tests/support/conformance.h"

namespace mcpi::test {
namespace {

using model::Op;

// A device's bound, from CUDA's programming guide or for libmvec 4, and as much again for the host's library.
double allowed_ulps(Op op, Precision precision) {
  const bool single = precision == Precision::kSingle;
  const std::map<Op, double> special = {
      {Op::kDivide, 1},
      {Op::kSqrt, 0},
      {Op::kErfc, 10},
      {Op::kLgamma, 12},
      {Op::kTgamma, 20},
      {Op::kNorminv, 16},
      {Op::kDrawUniform, single ? 1 : 0},
      {Op::kDrawComplement, single ? 1 : 0},
      {Op::kDrawExponential, 8},
      {Op::kDrawFixedPoisson, 0},
      {Op::kDrawNormal, single ? 1e-6 / 0x1p-23 + 1 : 3e-12 / 0x1p-52},  // As docs/language.md promises.
  };
  if (special.contains(op)) return special.at(op);
  if (op == Op::kDigamma || op == Op::kTrigamma) return single ? 1 : 1e-12 / 0x1p-52;
  // These work in double, and are as accurate as docs/distributions.md promises.
  if (info(op).tabulate != nullptr || op == Op::kTCdf || op == Op::kTInv || op == Op::kLbeta) {
    return single ? 1 : 1e-9 / 0x1p-52;
  }
  return info(op).form == model::Form::kArithmetic && !info(op).always_inlined ? 8 : 0;
}

// Between these lie lgamma's zeros, where CUDA states no bound.
bool is_unbounded(Op op, double a) { return op == Op::kLgamma && a > -23.0001 && a < -2.2637; }

template <class T>
double ulp_of(double value) {
  return std::abs(value) * std::numeric_limits<T>::epsilon() + std::numeric_limits<T>::denorm_min();
}

bool is_close(const model::Probe& probe, Op op, double found, double truth) {
  if (!std::isfinite(truth)) return std::isnan(found);
  if (probe.type == model::Type::kDouble && truth == std::floor(truth)) return found == truth;
  const double ulp = probe.precision == Precision::kSingle ? ulp_of<float>(truth) : ulp_of<double>(truth);
  return std::abs(found - truth) <= allowed_ulps(op, probe.precision) * ulp;
}

// The tally is of one sample.
void expect_meanings(const model::Probe& probe, const model::Model& model, const Tally& tally,
                     std::span<const u32> words) {
  const std::vector<double> truth = model::evaluate(model, words, probe.precision);
  const std::vector<double>& values = model.values;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const Moments& moments = tally.moments.at(i);
    const double found = moments.first_not_finite == kAllFinite ? moments.min : model::kNan;
    const Op op = probe.ops[i];
    EXPECT_TRUE(is_unbounded(op, values[0]) || is_close(probe, op, found, truth[i]))
        << fmt::format("{} of {}, {}, {} or of the parameters {}, {} gave {}, not {}", info(op).name,
                       values[0], values[1], values[2], values[3], values[4], found, truth[i]);
  }
}

}  // namespace

TEST_P(Conformance, EveryOperationHasItsScalarMeaning) {
  const Sampling sampling{Sampler::kPhilox, 3};
  for (const model::Probe& probe : model::make_probes()) {
    SCOPED_TRACE(fmt::format("in type {} and {} precision", static_cast<int>(probe.type),
                             probe.precision == Precision::kSingle ? "single" : "double"));
    const u64 tile = tile_samples(probe.model.program, probe.precision);
    for (u64 point = 0; const std::vector<double>& values : probe.cases) {
      const auto problem = std::make_shared<ModelProblem>(ModelProblem{
          .model = {probe.model.program, values}, .precision = probe.precision, .tile_samples = tile});
      expect_meanings(probe, problem->model, run(*prepare({sampling, problem}), {point, point + 1}),
                      model_words(sampling, probe.model.program.dimension, 0, point));
      point += tile;
    }
  }
}

}  // namespace mcpi::test
