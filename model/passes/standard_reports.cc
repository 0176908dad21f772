// The reports that a model does not write out: those that its weights imply, and those of a distribution.
#include <algorithm>
#include <utility>

#include "core/error.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

constexpr int kDistributionBins = 20;

void add_distribution(int x, Program& program) {
  using enum Statistic::Kind;
  const std::string& name = program.results[x].name;
  const auto quantile = [x](double share) { return Statistic{.kind = kQuantile, .x = x, .share = share}; };
  std::vector<Report>& reports = program.reports;
  reports.push_back(report_of(fmt::format("sd({})", name), {kDeviation, x}));
  reports.push_back(report_of(fmt::format("quantile({}, 0.05)", name), quantile(0.05)));
  reports.push_back(report_of(fmt::format("median({})", name), quantile(0.5)));
  reports.push_back(report_of(fmt::format("quantile({}, 0.95)", name), quantile(0.95)));

  const auto index = static_cast<int>(program.histograms.size());
  program.histograms.push_back({.name = fmt::format("histogram({})", name),
                                .variable = name,
                                .x = x,
                                .bins = kDistributionBins,
                                .first_report = static_cast<int>(reports.size())});
  for (int bin = 1; bin <= kDistributionBins; ++bin) {
    reports.push_back(report_of(fmt::format("histogram({})[{}]", name, bin),
                                {.kind = kBin, .x = x, .histogram = index, .bin = bin}));
  }
}

}  // namespace

Report report_of(std::string name, const Statistic& statistic) {
  return {.name = std::move(name), .statistics = {statistic}, .inputs = {0}, .value = 0, .registers = 1};
}

std::vector<int> subjects_of(const Program& program) {
  const bool has_own = program.results[0].shown;
  std::vector<int> subjects;
  for (int i = 0; i < std::ssize(program.results); ++i) {
    if (program.results[i].shown == has_own && i != program.log_weight) subjects.push_back(i);
  }
  return subjects;
}

Program describe_distributions(const Program& program, Workspace& /*workspace*/) {
  if (program.is_integral) {
    refuse(
        "the results of a model with 'over' are integrals, which have no distribution; draw its variables, "
        "or give their density with log_weight");
  }
  Program described = program;
  for (const int x : subjects_of(program)) {
    add_distribution(x, described);
    if (described.reply_size() > kMaxResults) {
      refuse("with each one's distribution, the model has more than the limit of {} results", kMaxResults);
    }
  }
  for (Report& report : std::span(described.reports).subspan(program.reports.size())) report.is_own = false;
  return described;
}

Program report_weighted(const Program& program, Workspace& /*workspace*/) {
  Program weighted = program;
  std::vector<Report> means;
  for (int i = 0; i < std::ssize(weighted.results); ++i) {
    if (std::exchange(weighted.results[i].shown, false))
      means.push_back(report_of(program.results[i].name, {.x = i}));
  }
  for (Histogram& histogram : weighted.histograms) histogram.first_report += static_cast<int>(means.size());
  weighted.reports.insert(weighted.reports.begin(), means.begin(), means.end());
  if (!program.has_evidence) return weighted;
  weighted.reports.push_back(
      report_of(kLogEvidenceName, {Statistic::Kind::kLogEvidence, program.log_weight}));
  return weighted;
}

}  // namespace mcpi::model
