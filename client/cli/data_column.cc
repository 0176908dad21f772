#include "client/cli/data_column.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "client/cli/cell_number.h"
#include "client/cli/csv.h"
#include "client/cli/numbers.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

using client::kMostDataValues;

constexpr std::size_t kMostCsvRows = kMostDataValues + 1000;  // With room for a title.

template <class... Args>
[[noreturn]] void refuse_data(fmt::format_string<Args...> format, Args&&... args) {
  throw std::invalid_argument(fmt::format(format, std::forward<Args>(args)...));
}

// Short, and with nothing that a terminal would obey.
std::string quoted_cell(std::string_view cell) {
  constexpr std::size_t kShown = 40;
  return fmt::format("{:?}{}", cell.substr(0, kShown), cell.size() > kShown ? "..." : "");
}

std::string quoted_cells(const CsvRow& row) {
  constexpr std::size_t kShown = 12;
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < std::min(row.width(), kShown); ++i) cells.push_back(quoted_cell(row.cell(i)));
  return fmt::format("{}{}", fmt::join(cells, ", "), row.width() > kShown ? ", ..." : "");
}

// Whether the comma that divided this row may have been a decimal mark.
bool may_be_one_number(const CsvRow& row) {
  return (row.cells.size() == 1 && !absl::StrContains(row.cells[0], '.')) ||
         (row.cells.size() == 2 && read_number(row.cells[0] + "," + row.cells[1], ','));
}

class ColumnReader {
 public:
  explicit ColumnReader(std::string_view csv)
      : separator_(find_separator(csv)), rows_(read_rows(csv, separator_, kMostCsvRows)) {
    if (rows_.empty()) refuse_data("it has no values");
    if (rows_.size() > kMostCsvRows) refuse_size();
    std::vector<std::size_t> widths;  // Of the later rows, which are not a title.
    for (const CsvRow& row : std::span(rows_).subspan(rows_.size() / 2)) widths.push_back(row.width());
    std::ranges::sort(widths);
    width_ = widths[widths.size() / 2];
  }

  std::vector<double> read(const std::string& column) {
    std::size_t position = 0;
    if (column.empty()) {
      choose_the_only_column();
    } else if (absl::SimpleAtoi(column, &position) && position >= 1 && position <= widest()) {
      choose_by_position(position - 1);
    } else {
      choose_by_name(column);
    }
    if (data().empty()) refuse_data("it has no values under its header, {}", quoted_cells(rows_.back()));
    if (data().size() > kMostDataValues) refuse_size();
    check_for_total();

    const char mark = decimal_mark();
    std::vector<double> values;
    for (const CsvRow& row : data()) values.push_back(value_in(row, mark));
    return values;
  }

 private:
  std::span<const CsvRow> data() const { return std::span(rows_).subspan(first_); }

  bool has_number(const CsvRow& row) const {
    return std::ranges::any_of(std::span(row.cells).first(std::min(width_, row.cells.size())), is_number);
  }

  bool holds_values(const CsvRow& row) const {
    return has_number(row) || std::ranges::all_of(row.cells, resembles_value);
  }

  std::size_t widest() const { return std::ranges::max_element(rows_, {}, &CsvRow::width)->width(); }

  [[noreturn]] static void refuse_size() {
    refuse_data("it has more than the limit of {} values", format_count(kMostDataValues));
  }

  [[noreturn]] void refuse_cell(const CsvRow& row, std::string_view why) const {
    const std::string name = header_ != nullptr ? " (" + quoted_cell(header_->cell(column_)) + ")" : "";
    refuse_data("row {}, column {}{}: {}", row.number, column_ + 1, name, why);
  }

  // With no name to go by, the table starts at the first number. Full rows that adjoin it from above belong
  // to it too, or a bad first value would pass for the header, and the header for a title.
  void find_table() {
    const auto starts_table = [&](const CsvRow& row) { return row.width() >= width_ && has_number(row); };
    const auto found = std::ranges::find_if(rows_, starts_table);
    first_ = found == rows_.end() ? 0 : found - rows_.begin();
    const auto joins = [&](const CsvRow& row, const CsvRow& below) {
      if (holds_values(below)) return holds_values(row) || row.width() >= width_;
      return row.width() == width_ && row.number + 1 == below.number && !row.cell(0).starts_with('#');
    };
    while (first_ > 0 && joins(rows_[first_ - 1], rows_[first_])) --first_;
    if (!holds_values(rows_[first_])) header_ = &rows_[first_++];
  }

  void choose_the_only_column() {
    choose_by_position(0);
    const auto wide = std::ranges::find_if(data(), [](const CsvRow& row) { return row.width() > 1; });
    if (width_ > 1 && wide != data().end()) {
      refuse_data("it has {} columns ({}); choose one by its name or position, as FILE:COLUMN", width_,
                  quoted_cells(header_ != nullptr ? *header_ : *wide));
    }
  }

  void choose_by_position(std::size_t column) {
    column_ = column;
    find_table();
    if (column > 0 || !commas_may_be_decimal() || (header_ != nullptr && header_->width() > 1)) return;
    const CsvRow& row = *std::ranges::find_if(data(), [](const CsvRow& each) { return each.width() == 2; });
    refuse_cell(row, fmt::format("\"{}\" may be one number or two; put a header above each column, and "
                                 "choose one by its name, as FILE:COLUMN",
                                 fmt::join(row.cells, ",")));
  }

  void choose_by_name(const std::string& name) {
    const bool exact =
        std::ranges::any_of(rows_, [&](auto& row) { return std::ranges::count(row.cells, name); });
    const auto matches = [&](const std::string& cell) {
      return exact ? cell == name : absl::EqualsIgnoreCase(cell, name);
    };
    const auto names = [&](const CsvRow& row) { return std::ranges::count_if(row.cells, matches); };
    // A title may repeat a column's name, but is narrower than the header.
    auto found = std::ranges::find_if(rows_, [&](auto& row) { return row.width() >= width_ && names(row); });
    if (found == rows_.end()) found = std::ranges::find_if(rows_, names);
    if (found == rows_.end()) {
      find_table();
      const std::size_t above = first_ - (first_ > 0 ? 1 : 0);
      refuse_data("it has no column {}; row {} has {}", quoted_cell(name), rows_[above].number,
                  quoted_cells(rows_[above]));
    }
    if (names(*found) > 1) {
      refuse_data("row {} has several columns {}; choose one by its position", found->number,
                  quoted_cell(name));
    }
    header_ = &*found;
    first_ = found - rows_.begin() + 1;
    column_ = std::ranges::find_if(found->cells, matches) - found->cells.begin();
    if (header_->cells.size() > 1 || !commas_may_be_decimal()) return;
    for (CsvRow& row : std::span(rows_).subspan(first_))
      row.cells = {fmt::to_string(fmt::join(row.cells, ","))};
  }

  bool commas_may_be_decimal() const {
    return separator_ == ',' && std::ranges::all_of(data(), may_be_one_number) &&
           std::ranges::any_of(data(), [](const CsvRow& row) { return row.width() == 2; });
  }

  // A spreadsheet's total would count as one more value.
  void check_for_total() const {
    const auto labelled = [](const CsvRow& row) { return std::ranges::any_of(row.cells, is_total_label); };
    const auto found = std::ranges::find_if(data(), labelled);
    if (found == data().begin() || !labelled(data().back())) return;
    refuse_data("row {} ({}) looks like a total, not a value; delete it or change its label", found->number,
                quoted_cells(*found));
  }

  // The first cell that can be read in only one way decides for the whole column. A point is in doubt only
  // among semicolons, which come from the places where it divides thousands.
  char decimal_mark() const {
    const CsvRow* doubtful = nullptr;
    for (const CsvRow& row : data()) {
      const std::string_view cell = row.cell(column_);
      const std::size_t at = cell.find_first_of(".,");
      if (at == std::string_view::npos || !is_number(cell)) continue;
      const char mark = cell[at];
      if (!may_be_grouped(cell, mark) || (mark == '.' && separator_ != ';')) return mark;
      if (doubtful == nullptr) doubtful = &row;
    }
    if (doubtful == nullptr) return '.';
    refuse_cell(*doubtful,
                fmt::format("the mark in {} may divide thousands or start decimals; save the column "
                            "with no mark between thousands, or with another number of decimals",
                            quoted_cell(doubtful->cell(column_))));
  }

  double value_in(const CsvRow& row, char mark) const {
    const CsvRow& model = header_ != nullptr ? *header_ : data().front();
    if (row.width() > model.cells.size()) {
      refuse_data("row {} has {} cells ({}), and row {} has {}", row.number, row.width(), quoted_cells(row),
                  model.number, model.cells.size());
    }
    const std::string_view cell = row.cell(column_);
    if (const std::optional<double> value = read_number(cell, mark)) return *value;
    if (cell.empty()) refuse_cell(row, "the cell is empty");
    if (is_number(cell)) {
      refuse_cell(
          row, fmt::format("the column's decimal mark is '{}', and {} has another", mark, quoted_cell(cell)));
    }
    std::string_view hint;
    if (&row == data().data() && !resembles_value(cell))
      hint = "; if it is the header, give it as FILE:COLUMN";
    if (is_grouped_number(cell)) hint = "; save it with no marks between thousands";
    refuse_cell(row, fmt::format("{} is not a finite number{}", quoted_cell(cell), hint));
  }

  char separator_;
  std::vector<CsvRow> rows_;
  std::size_t width_ = 0;  // Of a typical row of values.
  const CsvRow* header_ = nullptr;
  std::size_t first_ = 0;  // The first row of values.
  std::size_t column_ = 0;
};

}  // namespace

std::vector<double> read_column(std::string_view csv, const std::string& column) {
  return ColumnReader(csv).read(std::string(absl::StripAsciiWhitespace(column)));
}

}  // namespace mcpi::cli
