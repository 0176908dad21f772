#include "engine/ledger/model_summary.h"

#include <algorithm>
#include <cmath>

#include "engine/ledger/derivative_assessment.h"
#include "engine/ledger/ledger.h"
#include "engine/ledger/report_assessment.h"
#include "engine/ledger/statistics.h"

namespace mcpi {
namespace {

using model::Statistic;

class Summarizer {
 public:
  Summarizer(const ModelProblem& problem, const ModelFacts& facts, const Evidence& evidence,
             const BoundMethod& method)
      : program_(problem.model.program),
        grounds_{problem, facts, evidence, method},
        summary_{.samples = method.samples, .replicates = method.replicates} {}

  Summary run() && {
    assess_results();
    if (program_.log_weight >= 0) assess_weights();
    for (int i = 0; i < std::ssize(program_.histograms); ++i) histograms_.emplace_back(grounds_, i);

    summary_.results.reserve(program_.reply_size());
    for (std::size_t i = 0; i < program_.results.size(); ++i) {
      if (program_.results[i].shown) show(grounds_.results[i]);
    }
    const auto first_report = static_cast<u32>(summary_.results.size());
    for (const model::Report& report : program_.reports) add(report);
    for (std::size_t i = 0; i < histograms_.size(); ++i)
      describe(program_.histograms[i], histograms_[i], first_report);
    if (summary_.replicates != 0) warn_of_few_replicates(summary_);
    return std::move(summary_);
  }

 private:
  void assess_results() {
    const Evidence& evidence = grounds_.evidence;
    grounds_.results.reserve(program_.results.size());
    for (std::size_t i = 0; i < program_.results.size(); ++i) {
      const model::Result& result = program_.results[i];
      const ModelFacts::OfResult& facts = grounds_.facts.results[i];
      grounds_.results.push_back(
          result.constant
              ? Assessment{{result.name, facts.probe, 0, facts.probe, facts.probe, {}, {}, Support::kExact}}
              : assess(result, facts,
                       {evidence.pooled.results[i], evidence.independent().results[i], evidence.extremes[i]},
                       grounds_.method));
    }
  }

  void assess_weights() {
    if (program_.has_evidence) summary_.effective_samples = effective_samples(grounds_);
    summary_.undefined = lack_of_weight(grounds_);
    const std::optional<Warning> doubt = doubt_about_weights(grounds_);
    if (doubt) summary_.warnings.push_back(*doubt);
    weights_fail_ = doubt.has_value();
  }

  Influence by_kind(const Statistic& statistic) const {
    switch (statistic.kind) {
      case Statistic::Kind::kMean: return mean_of(grounds_, statistic.x);
      case Statistic::Kind::kCovariance: return covariance_of(grounds_, statistic.x, statistic.y);
      case Statistic::Kind::kDeviation: return deviation_of(grounds_, statistic.x);
      case Statistic::Kind::kCorrelation: return correlation_of(grounds_, statistic.x, statistic.y);
      case Statistic::Kind::kQuantile: return quantile_of(grounds_, statistic.x, statistic.share);
      case Statistic::Kind::kShortfall: return shortfall_of(grounds_, statistic.x, statistic.share);
      case Statistic::Kind::kBin: return histograms_[statistic.histogram].bin(statistic.bin);
      case Statistic::Kind::kColumn: return plain_mean_of(grounds_, statistic.x);
      case Statistic::Kind::kLogEvidence: return log_evidence_of(grounds_);
    }
    __builtin_unreachable();
  }

  // Where the weights fail, one warning speaks for every statistic.
  Influence trusted(Influence influence) const {
    if (!weights_fail_) return influence;
    Influence open{{influence.value}};
    open.rest = {-kInfinity, kInfinity};
    open.limits = influence.limits;
    open.support = Support::kNone;
    open.may_be_sharp = true;
    return open;
  }

  void show(Assessment found) {
    summary_.results.push_back(std::move(found.result));
    std::ranges::move(found.warnings, std::back_inserter(summary_.warnings));
  }

  std::vector<Influence> statistics_of(const model::Report& report) const {
    std::vector<Influence> statistics;
    statistics.reserve(report.statistics.size());
    for (const Statistic& statistic : report.statistics) statistics.push_back(trusted(by_kind(statistic)));
    trust_windows(grounds_, report, statistics);
    return statistics;
  }

  // Its terms often cancel exactly, as a quantile's do in a param that only shifts it. That needs no warning.
  void finish_derivative(const model::Report& report, const model::Derivative& about, Assessment& found) {
    if (!report.is_one_statistic()) std::erase_if(found.warnings, is_of_cancellation);
    double bias = 0;
    for (const model::Report& coarse : report.coarse)
      bias = allow_for_bias(grounds_, about, value_of(grounds_, coarse, statistics_of(coarse)), found);
    summary_.derivatives.push_back(
        {static_cast<u32>(summary_.results.size()), about.of, about.params, about.method, about.step, bias});
  }

  void add(const model::Report& report) {
    const std::vector<Influence> statistics = statistics_of(report);
    Assessment found = assess(grounds_, report, statistics);
    found.result.is_bin = report.statistics[0].kind == Statistic::Kind::kBin;
    if (std::optional<Error> undefined = undefined_report(grounds_, report, statistics, found)) {
      found.result.support = Support::kNone;
      if (!summary_.undefined) summary_.undefined = std::move(undefined);
    }
    if (found.result.support != Support::kExact) allow_for_jumps(grounds_, report, statistics, found.result);
    if (report.derivative) finish_derivative(report, *report.derivative, found);
    if (const auto place = static_cast<u32>(summary_.results.size()); report.index && report.index->is_total)
      summary_.sensitivities.push_back({report.index->of, report.index->input, place - 1, place});
    show(std::move(found));
  }

  void describe(const model::Histogram& histogram, const HistogramBins& bins, u32 first_report) {
    Histogram& shown = summary_.histograms.emplace_back(
        Histogram{.name = histogram.name,
                  .variable = histogram.variable,
                  .first_result = first_report + histogram.first_report,
                  .edges = bins.edges(),
                  .below = assess(grounds_, "below", trusted(bins.bin(0))).result,
                  .above = assess(grounds_, "above", trusted(bins.bin(histogram.bins + 1))).result,
                  .integral = histogram.integrand >= 0});
    for (const int report : grounds_.facts.quantile_reports) {
      const Statistic& quantile = program_.reports[report].statistics[0];
      if (quantile.x == histogram.x) shown.marks.push_back({first_report + report, quantile.share});
    }
  }

  const model::Program& program_;
  Grounds grounds_;
  std::vector<HistogramBins> histograms_;
  bool weights_fail_ = false;
  Summary summary_;
};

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
  return Summarizer(problem, facts, evidence, method).run();
}

Summary summarize_constants(const ModelProblem& problem, const ModelFacts& facts) {
  return Summarizer(problem, facts, {}, {.samples = 1}).run();
}

}  // namespace mcpi
