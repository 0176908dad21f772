#include "client/cli/table_params.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace mcpi::cli {
namespace {

bool is_in_name(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// Words and single marks, without the comments. The language has no strings that could hold a '#'.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = std::max<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin(), 1);
    if (text.front() == '#') {
      length = std::min(text.find_first_of("\r\n"), text.size());
    } else if (absl::ascii_isgraph(text.front())) {
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace

std::vector<TableParam> find_table_params(std::string_view model) {
  const std::vector<std::string_view> tokens = tokens_of(model);
  std::vector<TableParam> params;
  for (std::size_t i = 0; i + 3 < tokens.size(); ++i) {
    if (tokens[i] != "param" || !is_model_name(tokens[i + 1]) || tokens[i + 2] != "[") continue;
    if (tokens[i + 3] == "]" || tokens[i + 3] == ",")
      params.push_back({std::string(tokens[i + 1]), tokens[i + 3] == ","});
  }
  return params;
}

bool is_model_name(std::string_view word) {
  return !word.empty() && !absl::ascii_isdigit(word.front()) && std::ranges::all_of(word, is_in_name);
}

}  // namespace mcpi::cli
