#include "client/cli/text_file.h"

#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <utf8.h>

#include <stdexcept>

#include "proto/endpoint.h"

namespace mcpi::cli {

std::string as_text(const std::string& bytes) { return utf8::replace_invalid(bytes); }

std::string printable(const std::string& text) {
  const std::string quoted = fmt::format("{:?}", text);
  return quoted.substr(1, quoted.size() - 2);
}

std::string read_text(const std::string& path) { return text_of_file(path, proto::read_file(path)); }

std::string text_of_file(const std::string& path, const std::string& bytes) {
  const std::string text = as_text(bytes);
  if (text.find('\0') != std::string::npos) {
    throw std::invalid_argument(printable(path) +
                                " is not UTF-8 text; save it as UTF-8, not as UTF-16 or a workbook");
  }
  return std::string(absl::StripPrefix(text, "\uFEFF"));
}

}  // namespace mcpi::cli
