#include "client/cli/separator.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <vector>

#include "client/cli/cell_number.h"
#include "client/cli/csv.h"

namespace mcpi::cli {
namespace {

// What a separator would make of the start of a file.
class SeparatorTrial {
 public:
  SeparatorTrial(std::string_view text, char separator) : rows_(sample_rows(text, separator)) {
    const auto is_prose = [](const CsvRow& row) { return row.text.starts_with("# "); };
    if (!std::ranges::all_of(rows_, is_prose)) std::erase_if(rows_, is_prose);
  }

  std::ptrdiff_t divided_rows() const { return std::ranges::count_if(rows_, is_divided); }

  bool divides_half() const {
    const std::ptrdiff_t divided = std::ranges::count_if(later_half(rows_), is_divided);
    return divided > 0 && 2 * divided >= std::ssize(later_half(rows_));
  }

  // A stricter test, for the characters that titles and headers are full of.
  bool sets_numbers_apart() const {
    const auto has_one = [](const CsvRow& row) {
      return is_divided(row) && std::ranges::any_of(row.cells, is_number);
    };
    return 2 * std::ranges::count_if(later_half(rows_), has_one) > std::ssize(later_half(rows_));
  }

  bool leaves_only_numbers() const {
    return std::ranges::all_of(later_half(rows_),
                               [](const CsvRow& row) { return std::ranges::all_of(row.cells, is_number); });
  }

 private:
  static bool is_divided(const CsvRow& row) { return row.cells.size() > 1; }

  std::vector<CsvRow> rows_;
};

}  // namespace

std::optional<char> declared_separator(std::string_view text) {
  constexpr std::string_view kPrefix = "sep=";
  if (text.starts_with('"')) text.remove_prefix(1);
  if (!text.starts_with(kPrefix) || text.size() == kPrefix.size()) return std::nullopt;
  const char named = text[kPrefix.size()];
  return absl::ascii_ispunct(named) || absl::ascii_isblank(named) ? std::optional(named) : std::nullopt;
}

char find_separator(std::string_view text) {
  for (const char separator : {declared_separator(text).value_or('\t'), '\t', ';'}) {
    if (SeparatorTrial(text, separator).divides_half()) return separator;
  }

  // Labels between commas hold bars and spaces too, so these must show that any commas are decimal marks.
  const SeparatorTrial commas(text, ',');
  const auto beats_commas = [&](const SeparatorTrial& trial) {
    return !commas.divides_half() || (trial.leaves_only_numbers() && !commas.leaves_only_numbers());
  };
  const SeparatorTrial bars(text, '|');
  if (bars.sets_numbers_apart() && (beats_commas(bars) || bars.divided_rows() > commas.divided_rows())) {
    return '|';
  }
  const SeparatorTrial spaces(text, ' ');
  return spaces.sets_numbers_apart() && beats_commas(spaces) ? ' ' : ',';
}

}  // namespace mcpi::cli
