// A flag's value of the form NAME=VALUE.
#pragma once

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "client/cli/text_file.h"

namespace mcpi::cli {

// Its two sides. Throws std::invalid_argument, which shows `usage`, if either is missing.
inline std::pair<std::string, std::string> split_assignment(const std::string& word, std::string_view usage) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == word.size()) {
    throw std::invalid_argument(fmt::format("write {}, not {:?}", usage, word));
  }
  return {as_text(std::string(absl::StripAsciiWhitespace(word.substr(0, equals)))), word.substr(equals + 1)};
}

}  // namespace mcpi::cli
