#include "client/ui/shell.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>

namespace mcpi::ui {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("_-+=.,:/", c); };
  if (std::ranges::all_of(text, is_plain)) return text;
  if (std::ranges::any_of(text, absl::ascii_iscntrl)) return "$'" + absl::Utf8SafeCEscape(text) + "'";
  return "'" + absl::StrReplaceAll(text, {{"'", R"('\'')"}}) + "'";
}

// A terminal would obey the control characters of a paste. To a model they are at most blanks.
std::string here_document(const std::string& model) {
  std::string text = absl::StrReplaceAll(model, {{"\r\n", "\n"}, {"\r", "\n"}});
  std::ranges::replace_if(text, [](char c) { return c != '\n' && absl::ascii_iscntrl(c); }, ' ');
  if (!text.ends_with('\n')) text += '\n';
  std::string end = "MODEL";
  for (int n = 2; absl::StrContains(text, end); ++n) end = fmt::format("MODEL{}", n);
  return fmt::format("<<'{0}'\n{1}{0}", end, text);
}

}  // namespace

std::string as_command(const Job& job, const std::string& server) {
  std::string command = job.request.has_model() ? "mcpi-client integrate" : "mcpi-client estimate";
  command += server.empty() ? " --local" : " --server " + shell_word(server);
  for (const auto& [name, value] : job.flags) {
    command += fmt::format(" --{}{}{}", name, value.empty() ? "" : " ", shell_word(value));
  }
  if (job.request.has_model()) command += " --file /dev/stdin " + here_document(job.request.model().text());
  return command + "\n";
}

}  // namespace mcpi::ui
