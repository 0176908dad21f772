#include "engine/job/warning_groups.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <map>
#include <unordered_map>
#include <utility>

namespace mcpi {
namespace {

constexpr std::size_t kMostGroups = 32;
constexpr std::size_t kShownRuns = 4;

// Like warnings differ only in their numbers.
std::string likeness(const Warning& warning) {
  std::string text = warning.result.substr(0, warning.result.find('[')) + '[';
  std::ranges::copy_if(warning.message, std::back_inserter(text),
                       [](unsigned char letter) { return std::isdigit(letter) == 0; });
  return text;
}

// Such as "a[2] to a[70], a[72]".
std::string runs_of(const std::vector<u32>& indices, const std::vector<Result>& results) {
  std::vector<std::string> runs;
  for (auto first = indices.begin(); first != indices.end();) {
    const auto last = std::adjacent_find(first, indices.end(), [](u32 a, u32 b) { return b > a + 1; });
    const u32 to = last == indices.end() ? indices.back() : *last;
    runs.push_back(results[*first].name + (to == *first ? "" : " to " + results[to].name));
    first = std::upper_bound(first, indices.end(), to);
  }
  if (runs.size() > kShownRuns) {
    runs.erase(runs.begin() + kShownRuns, runs.end() - 1);
    runs[kShownRuns - 1] = "...";
  }
  return fmt::to_string(fmt::join(runs, ", "));
}

}  // namespace

void group_warnings(Summary& summary) {
  const bool are_few = summary.results.size() <= kMostResultsWarnedSingly;
  if ((are_few && summary.histograms.empty()) || summary.warnings.empty()) return;
  std::unordered_map<std::string_view, u32> index_of;
  for (u32 i = 0; const Result& result : summary.results) index_of.emplace(result.name, i++);

  std::vector<Warning> firsts;
  std::map<std::pair<Warning::Code, std::string>, std::size_t> group_of;
  for (Warning& warning : summary.warnings) {
    if (warning.result.empty() || (are_few && !summary.results[index_of.at(warning.result)].is_bin)) {
      firsts.push_back(std::move(warning));
      continue;
    }
    std::pair key{warning.code, likeness(warning)};
    if (group_of.size() >= kMostGroups && !group_of.contains(key)) key.second.clear();
    const auto [entry, is_new] = group_of.try_emplace(std::move(key), firsts.size());
    if (is_new) {
      firsts.push_back(std::move(warning));
      continue;
    }
    Warning& first = firsts[entry->second];
    std::vector<u32>& others = first.other_results;
    const u32 index = index_of.at(warning.result);
    if (warning.result != first.result && (others.empty() || others.back() != index)) others.push_back(index);
  }

  for (Warning& first : firsts) {
    if (first.other_results.empty()) continue;
    first.message += fmt::format(". The like goes for {} more: {}", first.other_results.size(),
                                 runs_of(first.other_results, summary.results));
  }
  summary.warnings = std::move(firsts);
}

}  // namespace mcpi
