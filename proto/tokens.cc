#include "proto/tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "proto/endpoint.h"

namespace mcpi::proto {
namespace {

bool is_name(absl::string_view name) {
  constexpr std::size_t kLongest = 64;
  const auto allowed = [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-' || c == '@';
  };
  return !name.empty() && name.size() <= kLongest && std::ranges::all_of(name, allowed);
}

// A name must be marked as one, so that a token with a stray space in it never reaches the log.
Token parse_token(std::span<const absl::string_view> words) {
  if (!std::ranges::all_of(words.front(), absl::ascii_isgraph)) {
    throw std::invalid_argument("a token is printable ASCII with no spaces");
  }
  if (words.front() == "operator" || absl::StartsWith(words.front(), "name=")) {
    throw std::invalid_argument("the token is missing, as it is if a shell variable was not set");
  }
  Token token{std::string(words.front())};
  for (absl::string_view word : words.subspan(1)) {
    if (word == "operator" && !token.is_operator) {
      token.is_operator = true;
    } else if (token.name.empty() && absl::ConsumePrefix(&word, "name=")) {
      if (!is_name(word)) throw std::invalid_argument("a name is 1 to 64 letters, digits and . _ - @");
      token.name = std::string(word);
    } else {
      throw std::invalid_argument(
          "a token is printable ASCII with no spaces, and only name=NAME and operator may follow it");
    }
  }
  return token;
}

}  // namespace

std::vector<Token> read_token_file(const std::string& path) {
  const std::string text = read_file(path);
  std::vector<Token> tokens;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(absl::StripPrefix(text, "\uFEFF"), '\n')) {
    ++number;
    const std::vector<absl::string_view> words =
        absl::StrSplit(absl::StripAsciiWhitespace(line), absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.empty() || words.front().front() == '#') continue;
    try {
      tokens.push_back(parse_token(words));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("{}, line {}: {}", path, number, error.what()));
    }
  }
  if (tokens.empty()) throw std::invalid_argument(fmt::format("{} holds no token", path));
  return tokens;
}

}  // namespace mcpi::proto
