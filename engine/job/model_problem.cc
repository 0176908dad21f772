#include "engine/job/model_problem.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "core/point_stream.h"
#include "engine/job/tile.h"
#include "engine/ledger/rounding.h"
#include "model/eval/evaluate.h"
#include "model/limits.h"
#include "model/passes/ranges.h"

namespace mcpi {
namespace {

u64 checksum_of(const model::Model& model) {
  ByteWriter values;
  for (const double value : model.values) values.real(value);
  values.word(checksum(model::listing(model.program)));
  return checksum(values.bytes());
}

}  // namespace

ModelProblem make_model_problem(const model::Source& source, Precision precision) {
  ModelProblem problem{.source = source, .model = model::compile(source), .precision = precision};
  for (const model::Report& report : problem.model.program.reports) {
    add_pairs(report.results, problem.pairs);
    if (problem.pairs.size() > model::kMaxPairs) {
      refuse(
          "with '{}', the reports need the covariance of more than the limit of {} pairs of results; work "
          "out sums of results in each sample instead",
          report.name, model::kMaxPairs);
    }
  }
  problem.tile_samples = tile_samples(problem.model.program, precision);
  return problem;
}

ModelFacts::ModelFacts(const ModelProblem& problem) : checksum(checksum_of(problem.model)) {
  const model::Program& program = problem.model.program;
  const std::vector<ValueRange> ranges = model::result_ranges(program, problem.model.values);
  const std::vector<u32> words = model_words({}, program.dimension, 0, 0);
  std::feclearexcept(FE_UNDERFLOW);
  const std::vector<double> values = model::evaluate(problem.model, words);
  const bool underflowed = std::fetestexcept(FE_UNDERFLOW) != 0;
  const std::vector<double> rounding = problem.precision == Precision::kSingle
                                           ? single_precision_errors(problem.model)
                                           : std::vector<double>(values.size());
  // A GPU's normals in single precision are up to 6 ulps out, which moves a threshold's probability by less
  // than 4 ulps of its deviation.
  const bool normals = std::ranges::count(program.code, model::Op::kDrawNormal, &model::Instruction::op) > 0;
  const double ulps = normals && problem.precision == Precision::kSingle ? 4 : 1;

  for (int i = 0; i < std::ssize(values); ++i) {
    const bool constant = program.results[i].constant;
    if (constant && !std::isfinite(values[i])) refuse("{}", model::describe_fault(problem.model, words, i));
    all_exact = all_exact && constant;
    const bool tiny = values[i] == 0 ? underflowed : std::abs(values[i]) < smallest_normal(problem.precision);
    results.push_back({ranges[i], values[i], tiny && !program.results[i].indicator, rounding[i], ulps});
  }
}

Error not_finite_error(const Problem& problem, const NotFinite& sample) {
  const model::Model& model = problem.model->model;
  const std::vector<u32> words =
      model_words(problem.sampling, model.program.dimension, sample.replicate, sample.point);
  return {Error::Kind::kBadInput, model::describe_fault(model, words, sample.result)};
}

}  // namespace mcpi
