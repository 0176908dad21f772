#include "engine/ledger/model_facts.h"

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "core/point_stream.h"
#include "engine/ledger/rounding.h"
#include "model/eval/evaluate.h"
#include "model/passes/ranges.h"
#include "model/passes/unevenness.h"

namespace mcpi {

namespace {

std::vector<int> find_quantile_reports(const model::Program& program) {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(program.reports); ++i) {
    const model::Report& report = program.reports[i];
    if (report.is_one_statistic() && report.statistics[0].kind == model::Statistic::Kind::kQuantile)
      found.push_back(i);
  }
  std::ranges::sort(found, {}, [&](int i) { return std::pair(program.reports[i].statistics[0].share, i); });
  return found;
}

}  // namespace

ModelFacts::ModelFacts(const ModelProblem& problem, const ModelChecksums& known_by)
    : quantile_reports(find_quantile_reports(problem.model.program)),
      all_exact(problem.model.program.learned == 0),
      checksums(known_by) {
  const model::Program& program = problem.model.program;
  const std::vector<ValueRange> ranges = model::result_ranges(program, problem.model.values);
  const std::vector<double> uneven = model::unevenness(program, problem.model.values);
  const std::vector<u32> words = model_words({}, program.dimension, 0, 0);
  std::feclearexcept(FE_UNDERFLOW);
  const std::vector<double> values = model::evaluate(problem.model, words);
  const bool underflowed = std::fetestexcept(FE_UNDERFLOW) != 0;
  const std::vector<double> rounding =
      problem.precision == Precision::kSingle
          ? single_precision_errors(problem.model, Fingerprint(problem.model))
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
    results.push_back(
        {ranges[i], values[i], tiny && !program.results[i].indicator, rounding[i], ulps, uneven[i]});
  }
}

}  // namespace mcpi
