#include "client/cli/warnings.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace mcpi::cli {
namespace {

using Names = std::vector<std::string>;

std::string format_names(const Names& names) {
  constexpr std::size_t kListed = 8;
  const auto listed = std::span(names).first(std::min(names.size(), kListed));
  return fmt::format("{}{}", fmt::join(listed, ", "),
                     names.size() > kListed ? fmt::format(" and {} more", names.size() - kListed) : "");
}

// WARNING_CODE_NO_HITS is "no hits". A later server may send a code that has no name here.
std::string code_in_words(v1::WarningCode code) {
  const std::string& name = v1::WarningCode_Name(code);
  if (name.empty()) return "see the warning";
  return absl::AsciiStrToLower(absl::StrReplaceAll(name, {{"WARNING_CODE_", ""}, {"_", " "}}));
}

bool missed_tolerance(const v1::Result& result) {
  return result.has_tolerance_met() && !result.tolerance_met();
}

}  // namespace

std::string format_warning(const v1::Warning& warning) {
  if (warning.option().empty()) return warning.message();
  return fmt::format("{} (see --{})", warning.message(), absl::StrReplaceAll(warning.option(), {{"_", "-"}}));
}

std::vector<std::string> format_warnings(const v1::EstimateResponse& estimate) {
  std::vector<std::pair<std::string, Names>> groups;
  for (const v1::Warning& warning : estimate.warnings()) {
    const std::string message = format_warning(warning);
    auto group = std::ranges::find(groups, message, &std::pair<std::string, Names>::first);
    if (group == groups.end()) group = groups.insert(group, {message, {}});
    if (!warning.result().empty() && !estimate.has_hits()) group->second.push_back(warning.result());
  }
  std::vector<std::string> lines;
  lines.reserve(groups.size());
  for (const auto& [message, results] : groups) {
    lines.push_back(results.empty() ? message : format_names(results) + ": " + message);
  }
  return lines;
}

std::string format_remarks(const v1::EstimateResponse& estimate, const v1::Result& result) {
  if (estimate.has_hits()) return "";
  std::vector<std::string> remarks;
  if (result.exact()) remarks.emplace_back("exact");
  for (const v1::Warning& warning : estimate.warnings()) {
    const std::string words = code_in_words(warning.code());
    if (warning.result() == result.name() && std::ranges::count(remarks, words) == 0)
      remarks.push_back(words);
  }
  if (missed_tolerance(result)) remarks.emplace_back("tolerance missed");
  return remarks.empty() ? "" : fmt::format("({})", fmt::join(remarks, ", "));
}

std::string format_missed_tolerance(const v1::EstimateResponse& estimate) {
  Names late;
  for (const v1::Result& result : estimate.results()) {
    if (missed_tolerance(result) && !estimate.has_hits()) late.push_back(result.name());
  }
  return "the tolerance was not reached" + (late.empty() ? "" : " by " + format_names(late)) +
         "; allow more --time or --samples" +
         (estimate.warnings().empty() ? "" : ", or mend what the warnings name");
}

}  // namespace mcpi::cli
