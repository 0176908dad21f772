#include "client/cli/sheet.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "client/cli/cell_number.h"
#include "client/cli/data_refusal.h"
#include "client/cli/numbers.h"
#include "client/cli/separator.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

constexpr std::size_t kMostRowsAboveValues = 1000;  // A title, comments and the header.
constexpr std::size_t kMostCsvRows = client::kMostDataValues + kMostRowsAboveValues;

bool starts_with_hash(const CsvRow& row) { return row.cell(0).starts_with('#'); }

// A '#' also starts a spreadsheet's errors, the header of a column of row numbers, and labels such as "#7".
// Only the other rows can tell such a label from a row that was commented out.
class CommentTest {
 public:
  CommentTest(CsvRows rows, char separator) : spaced_(separator == ' ') {
    for (const CsvRow& row : rows) {
      if (starts_with_hash(row) || std::ranges::none_of(row.cells, is_number)) continue;
      has_plain_rows_ = true;
      has_labels_ = !is_number(row.cell(0));
    }
  }

  bool operator()(const CsvRow& row) const {
    if (!starts_with_hash(row) || is_error_code(row.cell(0))) return false;
    if (row.cell(0) == "#") return spaced_ || row.width() == 1;
    if (std::ranges::none_of(row.cells, is_number)) return true;
    return has_plain_rows_ && (!has_labels_ || row.cell(0).starts_with("# "));
  }

 private:
  bool spaced_;
  bool has_plain_rows_ = false;
  bool has_labels_ = false;
};

std::size_t typical_width(CsvRows rows) {
  std::vector<std::size_t> widths;
  std::ranges::transform(later_half(rows), std::back_inserter(widths), &CsvRow::width);
  std::ranges::sort(widths);
  return widths[widths.size() / 2];
}

// NumPy takes its header as one string, which need not be divided as the values are.
CsvRow names_in(CsvRow comment, const Sheet& sheet) {
  const std::string_view text = comment.text.substr(comment.text.find('#') + 1);
  comment.cells.clear();
  for (const char separator : {sheet.separator, ',', ' ', '\t', ';'}) {
    std::vector<CsvRow> rows = sample_rows(text, separator);
    if (rows.empty()) continue;
    const bool fits = rows[0].width() == sheet.width && !rows[0].cell(0).ends_with(',');
    if (fits || separator == sheet.separator) comment.cells = std::move(rows[0].cells);
    if (fits) break;
  }
  return comment;
}

Sheet arrange(std::vector<CsvRow> rows, char separator) {
  Sheet sheet{separator};
  const CommentTest is_comment(rows, sheet.separator);
  for (CsvRow& row : rows) (is_comment(row) ? sheet.comments : sheet.rows).push_back(std::move(row));
  if (sheet.rows.empty()) refuse_data("it has no values");
  sheet.width = typical_width(sheet.rows);

  if (const auto values = sheet.first_numbers(); values != sheet.rows.end()) {
    std::erase_if(sheet.comments, [&](const CsvRow& comment) { return comment.number > values->number; });
  }
  for (CsvRow& comment : sheet.comments) comment = names_in(comment, sheet);
  return sheet;
}

}  // namespace

bool Sheet::has_number(const CsvRow& row) const {
  return std::ranges::any_of(std::span(row.cells).first(std::min(width, row.cells.size())), is_number);
}

std::vector<CsvRow>::const_iterator Sheet::first_numbers() const {
  return std::ranges::find_if(rows,
                              [&](const CsvRow& row) { return row.width() >= width && has_number(row); });
}

std::vector<CsvRow> read_sheet_rows(std::string_view text, char separator, std::size_t most_rows) {
  if (!declared_separator(text)) return read_rows(text, separator, most_rows);
  std::vector<CsvRow> rows = read_rows(text, separator, most_rows + 1);
  rows.erase(rows.begin());
  for (CsvRow& row : rows) --row.number;
  return rows;
}

Sheet read_sheet(std::string_view text) {
  const char separator = find_separator(text);
  std::vector<CsvRow> rows = read_sheet_rows(text, separator, kMostCsvRows);
  if (rows.size() > kMostCsvRows) refuse_too_many_values();
  return arrange(std::move(rows), separator);
}

Sheet read_sheet_top(std::string_view text) {
  const char separator = find_separator(text);
  return arrange(read_sheet_rows(text, separator, kMostRowsAboveValues), separator);
}

void refuse_too_many_values() {
  refuse_data("it has more than the limit of {} values", format_count(client::kMostDataValues));
}

}  // namespace mcpi::cli
