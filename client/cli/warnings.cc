#include "client/cli/warnings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "client/cli/numbers.h"
#include "client/cli/result_text.h"
#include "client/histogram.h"

namespace mcpi::cli {
namespace {

using Names = std::vector<std::string>;

std::string format_names(const Names& names) {
  constexpr std::size_t kListed = 8;
  const auto listed = std::span(names).first(std::min(names.size(), kListed));
  return fmt::format(
      "{}{}", fmt::join(listed, ", "),
      names.size() > kListed ? fmt::format(" and {} more", format_count(names.size() - kListed)) : "");
}

// WARNING_CODE_NO_HITS is "no hits". A later server may send a code that has no name here.
std::string code_in_words(v1::WarningCode code) {
  const std::string& name = v1::WarningCode_Name(code);
  if (name.empty()) return "see the warning";
  return absl::AsciiStrToLower(absl::StrReplaceAll(name, {{"WARNING_CODE_", ""}, {"_", " "}}));
}

std::string format_warning(const v1::Warning& warning) {
  if (warning.option().empty()) return warning.message();
  return fmt::format("{} (see --{})", warning.message(), absl::StrReplaceAll(warning.option(), {{"_", "-"}}));
}

// The warnings that share a message.
struct WarningGroup {
  v1::WarningCode code;
  std::string message;
  Names results;
  std::size_t like_it = 0;  // Other messages of its code that it stands for.

  std::string line() const {
    return (results.empty() ? "" : format_names(results) + ": ") + message +
           (like_it > 0 ? fmt::format("; and {} more like this, which --json lists", format_count(like_it))
                        : "");
  }
};

std::vector<WarningGroup> group_by_message(const std::vector<v1::Warning>& warnings) {
  std::vector<WarningGroup> groups;
  std::unordered_map<std::string, std::size_t> places;
  for (const v1::Warning& warning : warnings) {
    const auto [place, is_new] = places.try_emplace(format_warning(warning), groups.size());
    if (is_new) groups.push_back({warning.code(), place->first});
    if (!warning.result().empty()) groups[place->second].results.push_back(warning.result());
  }
  return groups;
}

std::vector<WarningGroup> first_of_each_code(const std::vector<WarningGroup>& groups) {
  std::vector<WarningGroup> firsts;
  for (const WarningGroup& group : groups) {
    const auto first = std::ranges::find(firsts, group.code, &WarningGroup::code);
    if (first == firsts.end()) {
      firsts.push_back(group);
    } else {
      first->like_it += std::max<std::size_t>(group.results.size(), 1);
    }
  }
  return firsts;
}

// The codes of the warnings on each result, in words and by its name. A bin has its histogram's too.
std::unordered_map<std::string_view, Names> codes_by_result(const v1::EstimateResponse& estimate) {
  std::unordered_map<std::string_view, Names> warned;
  const auto mark = [&](const std::string& result, const std::string& words) {
    if (Names& codes = warned[result]; std::ranges::count(codes, words) == 0) codes.push_back(words);
  };
  for (const v1::Warning& warning : estimate.warnings()) {
    const std::string words = code_in_words(warning.code());
    mark(warning.result(), words);
    for (const std::uint32_t other : warning.other_results()) {
      if (std::cmp_less(other, estimate.results_size()))
        mark(estimate.results(static_cast<int>(other)).name(), words);
    }
  }
  for (const v1::Histogram& histogram : estimate.histograms()) {
    for (const std::string& words : warned[histogram.name()]) {
      for (int bin = 0; bin < client::bin_count(histogram); ++bin) {
        mark(estimate.results(client::bin_place(histogram, bin)).name(), words);
      }
    }
  }
  return warned;
}

}  // namespace

std::vector<std::string> format_warnings(const std::vector<v1::Warning>& warnings) {
  constexpr std::size_t kMostLines = 10;
  std::vector<WarningGroup> groups = group_by_message(warnings);
  if (groups.size() > kMostLines) groups = first_of_each_code(groups);
  std::vector<std::string> lines(groups.size());
  std::ranges::transform(groups, lines.begin(), &WarningGroup::line);
  return lines;
}

std::vector<std::string> format_warnings(const v1::EstimateResponse& estimate) {
  std::vector<v1::Warning> warnings(estimate.warnings().begin(), estimate.warnings().end());
  if (estimate.has_hits()) std::ranges::for_each(warnings, &v1::Warning::clear_result);
  return format_warnings(warnings);
}

std::vector<std::string> remarks_on(const v1::EstimateResponse& estimate) {
  if (estimate.has_hits()) return std::vector<std::string>(estimate.results_size());
  auto warned = codes_by_result(estimate);
  std::vector<std::string> remarks;
  for (const v1::Result& result : estimate.results()) {
    Names words = warned[result.name()];
    if (result.exact()) words.insert(words.begin(), "exact");
    if (is_open(result)) words.emplace_back("open interval");
    if (missed_tolerance(result)) words.emplace_back("tolerance missed");
    remarks.push_back(fmt::to_string(fmt::join(words, ", ")));
  }
  return remarks;
}

std::string in_brackets(const std::string& remark) { return remark.empty() ? "" : "(" + remark + ")"; }

std::vector<std::string> late_results(const v1::EstimateResponse& estimate) {
  Names late;
  for (const v1::Result& result : estimate.results()) {
    if (missed_tolerance(result) && !estimate.has_hits()) late.push_back(result.name());
  }
  return late;
}

std::string format_missed_tolerance(const std::vector<std::string>& late, bool warned) {
  return "the tolerance was not reached" + (late.empty() ? "" : " by " + format_names(late)) +
         "; allow more --time or --samples" + (warned ? ", or mend what the warnings name" : "");
}

}  // namespace mcpi::cli
