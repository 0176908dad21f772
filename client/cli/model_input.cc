#include "client/cli/model_input.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "client/cli/data_column.h"
#include "client/cli/numbers.h"
#include "client/cli/terminal.h"
#include "client/cli/text_file.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

using client::kMostDataValues;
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

// The two sides of NAME=VALUE.
std::pair<std::string, std::string> split_assignment(const std::string& word, std::string_view usage) {
  const std::size_t equals = word.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == word.size()) {
    throw std::invalid_argument(fmt::format("write {}, not {:?}", usage, word));
  }
  return {as_text(std::string(absl::StripAsciiWhitespace(word.substr(0, equals)))), word.substr(equals + 1)};
}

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

// Both a path and a column's name may hold a colon, so the longest path that exists wins.
std::pair<std::string, std::string> split_path_and_column(const std::string& source) {
  for (std::size_t end = source.size(); end != std::string::npos && end > 0;
       end = source.rfind(':', end - 1)) {
    std::error_code ignored;
    if (std::filesystem::exists(source.substr(0, end), ignored)) {
      return {source.substr(0, end), source.substr(std::min(end + 1, source.size()))};
    }
  }
  return {source.substr(0, source.rfind(':')), ""};
}

v1::DataTable read_table(const std::string& word) {
  const auto [name, source] = split_assignment(word, "--data NAME=FILE.csv or NAME=FILE.csv:COLUMN");
  const auto [path, column] = split_path_and_column(source);
  const std::string csv = read_text(path);
  DataColumn found;
  try {
    found = read_column(csv, column);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", printable(path), error.what()));
  }
  tell(fmt::format("read {} from {}: {}", printable(name), printable(path), found.account));
  if (!found.doubt.empty()) tell(fmt::format("{}: {}", printable(path), found.doubt));

  v1::DataTable table;
  table.set_name(name);
  table.mutable_values()->Add(found.values.begin(), found.values.end());
  return table;
}

}  // namespace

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

  std::size_t values = 0;
  for (const std::string& word : input.data) {
    values += (*model.add_data() = read_table(word)).values_size();
    if (values > kMostDataValues) {
      throw std::invalid_argument(fmt::format("the tables have more than the limit of {} values in all",
                                              format_count(kMostDataValues)));
    }
  }
  return model;
}

std::string in_our_words(const ModelInput& input, const std::string& message) {
  const bool has_line = message.starts_with("line ") || absl::StrContains(message, "(line ");
  return (has_line && !input.file.empty() ? input.file + ": " : "") +
         absl::StrReplaceAll(message, {{"; send it as data", "; send it with --data NAME=FILE.csv"},
                                       {"; send long tables as data", "; send long tables with --data"}});
}

}  // namespace mcpi::cli
