#include "client/cli/cell_number.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

namespace mcpi::cli {
namespace {

// Word processors and web pages put these where a keyboard has a hyphen or a space.
std::string untypeset(std::string_view cell) {
  if (std::ranges::all_of(cell, absl::ascii_isprint)) return std::string(cell);
  static const std::vector<std::pair<std::string, std::string>> kPlain = {
      {"\u2010", "-"}, {"\u2011", "-"}, {"\u2012", "-"}, {"\u2013", "-"}, {"\u2014", "-"},
      {"\u2212", "-"}, {"\uff0d", "-"}, {"\u00a0", " "}, {"\u2009", " "}, {"\u202f", " "},
      {"\u3000", " "}, {"\u200b", ""},  {"\u200e", ""},  {"\u200f", ""},  {"\ufeff", ""}};
  return std::string(absl::StripAsciiWhitespace(absl::StrReplaceAll(std::string(cell), kPlain)));
}

// As std::from_chars wants it, with a hyphen or nothing.
std::string with_plain_sign(std::string_view cell) {
  std::string text = untypeset(cell);
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  return text;
}

// In lower case, without punctuation and spaces.
std::string core_of(std::string_view cell) {
  std::string core = absl::AsciiStrToLower(untypeset(cell));
  std::erase_if(core, [](char c) { return absl::ascii_ispunct(c) || c == ' '; });
  return core;
}

// Perhaps after one symbol, such as a currency's, or one byte that was not UTF-8. A Greek or Chinese letter
// is no symbol: names start with those.
bool starts_with_digit(const std::string& core) {
  auto rest = core.begin();
  const char32_t first = utf8::next(rest, core.end());
  const auto within = [&](char32_t low, char32_t high) { return first >= low && first <= high; };
  if (within(U'0', U'9') || within(U'\uff10', U'\uff19')) return true;
  const bool symbol = within(U'\u00a1', U'\u00b4') || within(U'\u2000', U'\u2bff') || first >= U'\uffe0';
  return symbol && rest != core.end() && absl::ascii_isdigit(*rest);
}

}  // namespace

std::optional<double> read_number(std::string_view cell, char mark) {
  if (mark != '.' && cell.find('.') != std::string_view::npos) return std::nullopt;
  std::string text = with_plain_sign(cell);
  std::ranges::replace(text, mark, '.');
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

bool is_number(std::string_view cell) { return read_number(cell, '.') || read_number(cell, ','); }

bool is_digits(std::string_view cell) {
  return !cell.empty() && std::ranges::all_of(cell, absl::ascii_isdigit);
}

bool may_be_grouped(std::string_view cell, char mark) {
  std::string digits = with_plain_sign(cell);
  if (digits.starts_with('-')) digits.erase(0, 1);
  const std::size_t at = digits.find(mark);
  if (at < 1 || at > 3 || digits.size() != at + 4 || digits.starts_with('0')) return false;
  return is_digits(digits.erase(at, 1));
}

bool is_grouped_number(std::string_view cell) {
  return is_number(
      absl::StrReplaceAll(untypeset(cell), {{",", ""}, {".", ""}, {"'", ""}, {"\u2019", ""}, {" ", ""}}));
}

bool has_spaced_thousands(std::string_view text) {
  std::string_view whole = text.substr(0, text.find_first_of(".,"));
  while (whole.size() > 4 && whole[whole.size() - 4] == ' ' && whole.find(' ') < whole.size() - 4) {
    whole.remove_suffix(4);
  }
  return may_be_grouped(whole, ' ') && text.rfind(' ') < text.find_first_of(".,") && is_grouped_number(text);
}

bool is_error_code(std::string_view cell) {
  const auto is_prose = [](char c) { return c == ' ' || absl::ascii_islower(c); };
  return cell.size() > 2 && cell.starts_with('#') && std::ranges::none_of(cell, is_prose) &&
         !is_number(cell.substr(1));
}

bool resembles_value(std::string_view cell) {
  static constexpr std::array<std::string_view, 8> kStandIns = {"",     "na",      "nan", "null",
                                                                "none", "missing", "inf", "infinity"};
  const std::string core = core_of(cell);
  const bool failed = is_error_code(cell) || cell.starts_with("Err:");  // The second is LibreOffice's.
  return failed || std::ranges::count(kStandIns, core) > 0 || starts_with_digit(core);
}

}  // namespace mcpi::cli
