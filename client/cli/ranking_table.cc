#include "client/cli/ranking_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "client/cli/numbers.h"
#include "client/cli/report.h"
#include "client/cli/result_text.h"
#include "client/cli/warnings.h"

namespace mcpi::cli {
namespace {

constexpr int kWholeVariance = 30;  // In characters.

bool has_many_indices(const v1::EstimateResponse& run) {
  return std::cmp_greater(run.sensitivities_size(), client::kLongestWholeTable);
}

// An estimate may lie a little outside 0 to 1.
int share_length(const v1::Result& index) {
  return index.value() > 0 ? static_cast<int>(std::lround(std::min(index.value(), 1.0) * kWholeVariance)) : 0;
}

// Spaces pad it, since a table would count its bytes.
std::string draw_shares(const v1::Result& first, const v1::Result& total, const std::string& remarks) {
  std::string bar;
  for (int i = 0; i < share_length(total); ++i) bar += i < share_length(first) ? "█" : "░";
  return remarks.empty() ? bar : fmt::format("{:{}}  ({})", bar, kWholeVariance, remarks);
}

std::string remarks_on_both(const std::string& first, const std::string& total) {
  if (first == total) return first;
  Row parts;
  if (!first.empty()) parts.push_back("first: " + first);
  if (!total.empty()) parts.push_back("total: " + total);
  return fmt::to_string(fmt::join(parts, "; "));
}

void add_ranking(const v1::EstimateResponse& run, const client::Ranking& ranking, std::size_t most_inputs,
                 const std::vector<std::string>& remarks, std::vector<Row>& table) {
  const std::size_t shown = std::min(ranking.inputs.size(), most_inputs);
  std::string of(ranking.of);
  for (const client::Ranking::Input& input : std::span(ranking.inputs).first(shown)) {
    const v1::Result& first = run.results(input.first);
    const v1::Result& total = run.results(input.total);
    table.push_back({std::exchange(of, ""), std::string(input.name), format_estimate(first),
                     format_half_width(first), format_estimate(total), format_half_width(total),
                     draw_shares(first, total, remarks_on_both(remarks[input.first], remarks[input.total]))});
  }
  if (shown < ranking.inputs.size()) table.push_back({"", format_gap({0, ranking.inputs.size() - shown})});
}

}  // namespace

std::vector<Row> ranking_rows(const v1::EstimateResponse& run) {
  constexpr std::size_t kMostResults = 10;
  constexpr std::size_t kLinesInBrief = 40;
  const std::vector<client::Ranking> rankings = client::rankings_of(run);
  if (rankings.empty()) return {};
  const bool many = has_many_indices(run);
  const std::size_t most_inputs =
      many ? kLinesInBrief / std::min(rankings.size(), kMostResults) : client::kLongestWholeTable;

  const std::vector<std::string> remarks = remarks_on(run);
  std::vector<Row> table = {{"result", "input", "first", "+/-", "total", "+/-", "share of the variance"}};
  for (const client::BriefLine& line :
       client::list_in_brief(rankings.size(), many ? kMostResults : client::kLongestWholeTable)) {
    if (line.left_out > 0) {
      table.push_back({format_gap(line)});
    } else {
      add_ranking(run, rankings[line.result], most_inputs, remarks, table);
    }
  }
  return table;
}

std::string format_rankings(const v1::EstimateResponse& run) {
  const std::vector<Row> table = ranking_rows(run);
  return table.empty() ? "" : format_section(table, table.front().size());
}

void note_on_rankings(const v1::EstimateResponse& run, std::vector<Row>& notes) {
  if (run.sensitivities().empty()) return;
  notes.push_back({"shares", "█ the input alone (first), ░ with others (up to total)"});
  if (has_many_indices(run)) notes.push_back({"inputs", "shown in brief; --csv or --json prints them all"});
}

std::string outline_ranking(const v1::EstimateResponse& run, const client::Ranking& ranking) {
  constexpr std::size_t kNamedInputs = 6;
  const std::size_t shown = std::min(ranking.inputs.size(), kNamedInputs);
  Row parts;
  for (const client::Ranking::Input& input : std::span(ranking.inputs).first(shown))
    parts.push_back(fmt::format("{} {:.2f}", input.name, run.results(input.total).value()));
  const std::size_t more = ranking.inputs.size() - shown;
  return fmt::format("{}{}", fmt::join(parts, ", "), more > 0 ? " and " + format_count(more) + " more" : "");
}

}  // namespace mcpi::cli
