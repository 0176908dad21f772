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

struct WarningGroup {
  Warning first;
  std::vector<std::size_t> others;  // Indices of results, which rise.
};

// Like warnings differ only in their numbers.
std::string likeness(const Warning& warning) {
  std::string text = warning.result.substr(0, warning.result.find('[')) + '[';
  std::ranges::copy_if(warning.message, std::back_inserter(text),
                       [](unsigned char letter) { return std::isdigit(letter) == 0; });
  return text;
}

// Such as "a[2] to a[70], a[72]".
std::string runs_of(const std::vector<std::size_t>& indices, const std::vector<Result>& results) {
  std::vector<std::string> runs;
  for (auto first = indices.begin(); first != indices.end();) {
    const auto last =
        std::adjacent_find(first, indices.end(), [](std::size_t a, std::size_t b) { return b > a + 1; });
    const std::size_t to = last == indices.end() ? indices.back() : *last;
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
  if (summary.results.size() <= kMostResultsWarnedSingly || summary.warnings.empty()) return;
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (std::size_t i = 0; const Result& result : summary.results) index_of.emplace(result.name, i++);

  std::vector<WarningGroup> groups;
  std::map<std::pair<Warning::Code, std::string>, std::size_t> group_of;
  for (Warning& warning : std::exchange(summary.warnings, {})) {
    if (warning.result.empty()) {
      groups.push_back({std::move(warning)});
      continue;
    }
    std::pair key{warning.code, likeness(warning)};
    if (group_of.size() >= kMostGroups && !group_of.contains(key)) key.second.clear();
    const auto [entry, is_new] = group_of.try_emplace(std::move(key), groups.size());
    if (is_new) {
      groups.push_back({std::move(warning)});
      continue;
    }
    auto& [first, others] = groups[entry->second];
    const std::size_t index = index_of.at(warning.result);
    if (warning.result != first.result && (others.empty() || others.back() != index)) others.push_back(index);
  }

  for (auto& [first, others] : groups) {
    if (!others.empty()) {
      first.message +=
          fmt::format(". The like goes for {} more: {}", others.size(), runs_of(others, summary.results));
    }
    summary.warnings.push_back(std::move(first));
  }
}

}  // namespace mcpi
