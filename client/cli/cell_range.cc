#include "client/cli/cell_range.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <charconv>

namespace mcpi::cli {
namespace {

constexpr std::size_t kLetters = 26;
constexpr std::size_t kMostColumnLetters = 3;  // A spreadsheet's last column is XFD.

struct Corner {
  std::size_t column = 0;  // From 1.
  std::size_t row = 0;
};

std::optional<Corner> parse_corner(std::string_view text) {
  std::string name(absl::StripAsciiWhitespace(absl::AsciiStrToUpper(std::string(text))));
  std::erase(name, '$');
  const std::size_t letters = std::ranges::find_if_not(name, absl::ascii_isupper) - name.begin();
  if (letters == 0 || letters > kMostColumnLetters) return std::nullopt;

  Corner corner;
  for (const char letter : name.substr(0, letters))
    corner.column = corner.column * kLetters + (letter - 'A' + 1);
  if (letters == name.size()) return corner;
  const char* const last = name.data() + name.size();
  const bool whole = std::from_chars(name.data() + letters, last, corner.row).ptr == last;
  return whole && corner.row > 0 ? std::optional(corner) : std::nullopt;
}

}  // namespace

std::optional<CellRange> CellRange::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::optional<Corner> from = parse_corner(text.substr(0, colon));
  const std::optional<Corner> to = parse_corner(text.substr(colon + 1));
  if (!from || !to || (from->row == 0) != (to->row == 0)) return std::nullopt;
  const auto [left, right] = std::minmax(from->column, to->column);
  const auto [top, bottom] = std::minmax(from->row, to->row);
  return CellRange{left - 1, right - 1, top, bottom};
}

std::string column_name(std::size_t column) {
  return (column < kLetters ? "" : column_name(column / kLetters - 1)) +
         static_cast<char>('A' + column % kLetters);
}

std::string cell_name(std::size_t row, std::size_t column) {
  return column_name(column) + std::to_string(row);
}

}  // namespace mcpi::cli
