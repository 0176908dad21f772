#include "engine/job/model_problem.h"

#include <cmath>
#include <set>

#include "core/point_stream.h"
#include "engine/job/tile.h"
#include "model/eval/evaluate.h"
#include "model/limits.h"

namespace mcpi {

namespace {

// The distinct results whose means the report is made from.
std::vector<int> columns_of(const model::Report& report, const model::Program& program) {
  std::vector<int> columns;
  std::set<int> seen;
  for (const model::Statistic& statistic : report.statistics) {
    for (const int column : program.gathering.columns_of(statistic)) {
      if (report.derivative && program.results[column].constant) continue;
      if (seen.insert(column).second) columns.push_back(column);
    }
  }
  return columns;
}

std::vector<ResultPair> pairs_for_reports(const model::Program& program) {
  std::vector<ResultPair> pairs;
  for (const model::Report& report : program.reports) {
    const std::vector<int> columns = columns_of(report, program);
    // Thousands of results would make too many pairs even to list.
    const bool too_wide = columns.size() * columns.size() > 4 * std::size_t{model::kMaxPairs};
    if (!too_wide) add_pairs(columns, pairs);
    if (too_wide || pairs.size() > model::kMaxPairs) {
      refuse("with '{}', the reports need the covariance of more than the limit of {} pairs of results; {}",
             report.name, model::kMaxPairs,
             report.is_own ? "work out sums of results in each sample instead" : "ask for fewer");
    }
  }
  return pairs;
}

}  // namespace

ModelProblem make_model_problem(model::Model model, Precision precision) {
  ModelProblem problem{.model = std::move(model), .precision = precision};
  problem.pairs = pairs_for_reports(problem.model.program);
  problem.tile_samples = tile_samples(problem.model.program, precision);
  return problem;
}

ModelProblem make_model_problem(const model::Source& source, Precision precision, model::Aim aim) {
  model::Model model = model::compile(source, aim);
  if (aim == model::Aim::kRows) model.program.reports.clear();
  return make_model_problem(std::move(model), precision);
}

Error not_finite_error(const Problem& problem, const NotFinite& sample) {
  const model::Model& model = problem.model->model;
  const std::vector<u32> words =
      model_words(problem.sampling, model.program.dimension, sample.replicate, sample.point);
  // A weight that is not finite spoils every result.
  const int log_weight = model.program.log_weight;
  const bool blames_weight = log_weight >= 0 && !(model::evaluate(model, words)[log_weight] < kInfinity);
  return {Error::Kind::kBadInput,
          model::describe_fault(model, words, blames_weight ? log_weight : sample.result)};
}

}  // namespace mcpi
