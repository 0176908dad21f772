#include "engine/job/model_problem.h"

#include "core/point_stream.h"
#include "engine/job/tile.h"
#include "model/eval/evaluate.h"
#include "model/limits.h"

namespace mcpi {

ModelProblem make_model_problem(const model::Source& source, Precision precision) {
  ModelProblem problem{.model = model::compile(source), .precision = precision};
  for (const model::Report& report : problem.model.program.reports) {
    // Thousands of results would make too many pairs even to list.
    const bool too_wide = report.results.size() * report.results.size() > 4 * std::size_t{model::kMaxPairs};
    if (!too_wide) add_pairs(report.results, problem.pairs);
    if (too_wide || problem.pairs.size() > model::kMaxPairs) {
      refuse(
          "with '{}', the reports need the covariance of more than the limit of {} pairs of results; work "
          "out sums of results in each sample instead",
          report.name, model::kMaxPairs);
    }
  }
  problem.tile_samples = tile_samples(problem.model.program, precision);
  return problem;
}

Error not_finite_error(const Problem& problem, const NotFinite& sample) {
  const model::Model& model = problem.model->model;
  const std::vector<u32> words =
      model_words(problem.sampling, model.program.dimension, sample.replicate, sample.point);
  return {Error::Kind::kBadInput, model::describe_fault(model, words, sample.result)};
}

}  // namespace mcpi
