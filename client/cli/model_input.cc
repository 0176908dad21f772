#include "client/cli/model_input.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "client/cli/assignment.h"
#include "client/cli/data_input.h"
#include "client/cli/numbers.h"
#include "client/cli/text_file.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

using client::kMostModelBytes;

// Such as x=0:1 or v[3]=0:1. Neither x==1 nor the statements s=2;s*x is one.
bool is_range(std::string_view word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string_view::npos || word.substr(equals).starts_with("==")) return false;
  const std::string name(word.substr(0, std::min(equals, word.find('['))));
  return word.find_first_of(";\n") == std::string_view::npos &&
         std::ranges::all_of(absl::StripAsciiWhitespace(name),
                             [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

void add_operands(const ModelInput& input, v1::Model& model) {
  const std::string* expression = nullptr;
  for (const std::string& word : input.operands) {
    if (is_range(word)) {
      model.add_variables(as_text(word));
    } else if (expression == nullptr && input.file.empty()) {
      expression = &word;
    } else {
      const bool dashed = word.starts_with('-') || (expression != nullptr && expression->starts_with('-'));
      throw std::invalid_argument(fmt::format(
          "{:?} is not a range such as x=0:1, and the model is already {:?}; {}", word,
          expression != nullptr ? *expression : input.file,
          dashed ? "a flag starts with two dashes" : "put quotes around an expression that has spaces"));
    }
  }
  if (!input.file.empty()) return;
  if (expression == nullptr) {
    throw std::invalid_argument("there is no model; give an expression, as in 'x^2' x=0:1, or --file");
  }
  if (expression->ends_with(".mc")) {
    throw std::invalid_argument(fmt::format("to run the file {:?}, put --file before it", *expression));
  }
  model.set_text(as_text(*expression));
}

}  // namespace

v1::Setting read_setting(const std::string& word) {
  const auto [name, text] = split_assignment(word, "--set NAME=NUMBER");
  double value = 0;
  if (!absl::SimpleAtod(text, &value)) {
    throw std::invalid_argument(fmt::format("--set: {:?} is not a number, in {:?}", text, word));
  }
  v1::Setting setting;
  setting.set_name(name);
  setting.set_value(value);
  return setting;
}

v1::Model load_model(const ModelInput& input) {
  v1::Model model;
  add_operands(input, model);
  if (!input.file.empty()) model.set_text(read_text(input.file));
  if (model.text().size() > kMostModelBytes) {
    throw std::invalid_argument(
        fmt::format("{} is longer than the limit of {} bytes; send long tables with --data",
                    input.file.empty() ? "the model" : input.file, format_count(kMostModelBytes)));
  }
  model.set_precision(input.precision);
  for (const std::string& word : input.settings) *model.add_settings() = read_setting(word);
  add_data(input.data, model);
  return model;
}

std::string in_our_words(const ModelInput& input, const std::string& message) {
  const bool has_line = message.starts_with("line ") || absl::StrContains(message, "(line ");
  return (has_line && !input.file.empty() ? input.file + ": " : "") +
         absl::StrReplaceAll(message, {{"; send it as data", "; send it with --data NAME=FILE.csv"},
                                       {"; send long tables as data", "; send long tables with --data"}});
}

}  // namespace mcpi::cli
