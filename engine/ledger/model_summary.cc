#include "engine/ledger/model_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/intervals.h"
#include "model/eval/report.h"

namespace mcpi {
namespace {

// Correlations are good to a few ulps, so errors that cancel are known only to the root of that.
constexpr double kErrorPrecision = 0x1p-24;

// The delta method. Slopes may be near 1e177, so terms are scaled by the largest before they are squared.
double propagated_error(const ModelProblem& problem, const model::Report& report,
                        const std::vector<double>& slopes, const ModelMoments& moments) {
  std::map<int, double> terms;  // By result.
  double largest = 0;
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    const int result = report.results[k];
    terms[result] = slopes[k] == 0 ? 0 : slopes[k] * moments.results[result].standard_error();
    largest = std::max(largest, std::abs(terms[result]));
  }
  if (largest == 0) return 0;

  double variance = 0;
  for (auto& [result, term] : terms) {
    term /= largest;
    variance += term * term;
  }
  for (std::size_t i = 0; i < problem.pairs.size() && terms.size() > 1; ++i) {
    const auto [x, y] = problem.pairs[i];
    if (!terms.contains(x) || !terms.contains(y) || terms[x] == 0 || terms[y] == 0) continue;
    variance +=
        2 * terms[x] * terms[y] * correlation(moments.pairs[i], moments.results[x], moments.results[y]);
  }
  return largest * std::sqrt(std::max(variance, 0.0));
}

// A report is no surer than the results that it names, and its bound is never Wilson's.
void inherit_doubts(Assessment& report, const Assessment& input) {
  const Support support = input.result.support == Support::kFewHits ? Support::kNone : input.result.support;
  report.result.support = std::min(report.result.support, support);
  report.result.long_tail = report.result.long_tail || input.result.long_tail;
  for (const Warning& warning : input.warnings) {
    if (std::ranges::count(report.warnings, warning.code, &Warning::code) > 0) continue;
    report.warnings.push_back({warning.code, report.result.name,
                               fmt::format("it rests on '{}', where {}", input.result.name, warning.message),
                               warning.option});
  }
}

// Where the formula cancels, what is left of the means may be their rounding alone.
void allow_for_cancellation(Assessment& report) {
  constexpr double kNegligible = 0.1;
  Result& result = report.result;
  const double sampling = result.half_width();
  if (!(report.rounding > kNegligible * sampling)) return;
  result.lower -= report.rounding;
  result.upper += report.rounding;
  if (report.rounding <= sampling) return;
  std::erase_if(report.warnings,
                [](const Warning& warning) { return warning.code == Warning::Code::kResolution; });
  report.warnings.push_back(
      {Warning::Code::kResolution, result.name,
       "the rounding of its means outweighs the sampling error, and sets the bound; if they cancel, "
       "subtract in each sample instead, as in (x - c)^2 with c near the mean of x"});
}

Assessment assess_report(const ModelProblem& problem, const model::Report& report,
                         const std::vector<Assessment>& results, const Evidence& evidence,
                         const BoundMethod& method) {
  std::vector<double> means;
  means.reserve(report.results.size());
  for (const int result : report.results) means.push_back(results[result].result.value);
  auto [value, slopes] = model::linearize(report, problem.model.values, means);

  Assessment found{
      {.name = report.name, .value = value, .lower = value, .upper = value, .support = Support::kExact}};
  for (std::size_t k = 0; k < slopes.size(); ++k) {
    const Assessment& input = results[report.results[k]];
    inherit_doubts(found, input);
    if (input.unseen > 0) found.unseen += std::abs(slopes[k]) * input.unseen;
    const double blur = input.rounding + kErrorPrecision * method.multiplier * input.result.standard_error;
    if (blur > 0) found.rounding += std::abs(slopes[k]) * blur;
    if (input.result.standard_error == 0) slopes[k] = 0;
  }
  Result& result = found.result;
  if (result.support == Support::kExact) return found;

  method.set_bound(result, propagated_error(problem, report, slopes, evidence.independent()),
                   propagated_error(problem, report, slopes, evidence.pooled));
  result.lower -= found.unseen;
  result.upper += found.unseen;
  if (std::ranges::any_of(slopes, [](double slope) { return std::isnan(slope); })) result.upper = NAN;
  allow_for_cancellation(found);
  if (result.half_width() == 0) {
    result.support = Support::kNone;
    found.warnings.push_back({Warning::Code::kNoSpread, result.name,
                              "it does not move with its results' errors, to first order, so it shows none; "
                              "report a quantity that does"});
  }
  return found;
}

// The first warning on its results is likely to be the cause.
Error undefined_report(const model::Report& report, const Assessment& found,
                       const std::vector<Assessment>& results) {
  constexpr std::size_t kShownMeans = 8;
  std::vector<std::string> means;
  for (const int index : std::span(report.results).first(std::min(report.results.size(), kShownMeans))) {
    means.push_back(
        fmt::format("mean({}) = {:.10g}", results[index].result.name, results[index].result.value));
  }
  std::string cause = means.size() > 1 ? "; if those cancel, subtract in each sample instead" : "";
  if (!found.warnings.empty()) cause = "; " + found.warnings[0].message;
  return {Error::Kind::kBadInput,
          fmt::format("{}'{}' is not finite{}{}{}", std::isfinite(found.result.value) ? "the slope of " : "",
                      report.name, means.empty() ? "" : " at ", fmt::join(means, ", "), cause)};
}

Summary summarize_by(const BoundMethod& method, const ModelProblem& problem, const ModelFacts& facts,
                     const Evidence& evidence) {
  const model::Program& program = problem.model.program;
  std::vector<Assessment> found;
  found.reserve(program.results.size() + program.reports.size());
  for (std::size_t i = 0; i < program.results.size(); ++i) {
    const model::Result& result = program.results[i];
    const double probe = facts.results[i].probe;
    found.push_back(
        result.constant
            ? Assessment{{result.name, probe, 0, probe, probe, {}, {}, Support::kExact}}
            : assess(result, facts.results[i],
                     {evidence.pooled.results[i], evidence.independent().results[i], evidence.extremes[i]},
                     method));
  }

  Summary summary{.samples = method.samples, .replicates = method.replicates};
  for (const model::Report& report : program.reports) {
    found.push_back(assess_report(problem, report, found, evidence, method));
    Result& result = found.back().result;
    if (std::isfinite(result.lower) && std::isfinite(result.upper)) continue;
    result.support = Support::kNone;
    if (!summary.undefined) summary.undefined = undefined_report(report, found.back(), found);
  }
  summary.results.reserve(found.size());
  for (Assessment& each : found) {
    summary.results.push_back(std::move(each.result));
    std::ranges::move(each.warnings, std::back_inserter(summary.warnings));
  }
  if (method.replicates != 0) warn_of_few_replicates(summary);
  return summary;
}

}  // namespace

Summary summarize_model(const ModelProblem& problem, const ModelFacts& facts, const Evidence& evidence,
                        double confidence, bool anytime) {
  const u64 independent = evidence.independent().results[0].count;
  const BoundMethod method{
      .precision = problem.precision,
      .confidence = confidence,
      .anytime = anytime,
      .samples = evidence.pooled.results[0].count,
      .replicates = evidence.between.results.empty() ? 0 : independent,
      .multiplier = anytime ? anytime_multiplier(confidence, independent)
                            : student_multiplier(confidence, std::max<u64>(independent - 1, 1))};
  return summarize_by(method, problem, facts, evidence);
}

Summary summarize_constants(const ModelProblem& problem, const ModelFacts& facts) {
  return summarize_by({.samples = 1}, problem, facts, {});
}

}  // namespace mcpi
