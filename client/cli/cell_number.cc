#include "client/cli/cell_number.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace mcpi::cli {
namespace {

// A typeset minus becomes a hyphen, and a plus goes.
std::string with_plain_sign(std::string_view cell) {
  if (cell.starts_with('+') && !cell.starts_with("+-")) cell.remove_prefix(1);
  return absl::StrReplaceAll(std::string(cell), {{"\u2212", "-"}});
}

// In lower case, without punctuation and spaces.
std::string core_of(std::string_view cell) {
  std::string core = absl::AsciiStrToLower(with_plain_sign(cell));
  std::erase_if(core, [](char c) { return absl::ascii_ispunct(c) || c == ' '; });
  return core;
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

bool may_be_grouped(std::string_view cell, char mark) {
  std::string digits = with_plain_sign(cell);
  if (digits.starts_with('-')) digits.erase(0, 1);
  const std::size_t at = digits.find(mark);
  if (at < 1 || at > 3 || digits.size() != at + 4 || digits.starts_with('0')) return false;
  return std::ranges::all_of(digits.erase(at, 1), absl::ascii_isdigit);
}

bool is_grouped_number(std::string_view cell) {
  return is_number(absl::StrReplaceAll(
      std::string(cell), {{",", ""}, {".", ""}, {"'", ""}, {" ", ""}, {"\u00a0", ""}, {"\u202f", ""}}));
}

bool is_total_label(std::string_view cell) {
  static constexpr std::array<std::string_view, 6> kLabels = {"total", "totals", "grandtotal",
                                                              "sum",   "mean",   "average"};
  return std::ranges::count(kLabels, core_of(cell)) > 0;
}

bool resembles_value(std::string_view cell) {
  static constexpr std::array<std::string_view, 8> kStandIns = {"",     "na",      "nan", "null",
                                                                "none", "missing", "inf", "infinity"};
  if (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) return true;  // As #DIV/0! does.
  const std::string core = core_of(cell);
  return std::ranges::count(kStandIns, core) > 0 || absl::ascii_isdigit(core.front());
}

}  // namespace mcpi::cli
