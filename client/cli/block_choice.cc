#include "client/cli/block_choice.h"

#include <algorithm>
#include <functional>

#include "client/cli/cell_number.h"
#include "client/cli/column_choice.h"
#include "client/cli/data_refusal.h"
#include "client/cli/header_row.h"

namespace mcpi::cli {
namespace {

using Cells = std::vector<std::string_view>;

Cells column_of(CsvRows rows, std::size_t column) {
  Cells cells(rows.size());
  std::ranges::transform(rows, cells.begin(), [&](const CsvRow& row) { return row.cell(column); });
  return cells;
}

Cells right_of(const CsvRow& row, std::size_t column) {
  return {row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(column + 1, row.width())),
          row.cells.begin() + static_cast<std::ptrdiff_t>(row.width())};
}

bool is_blank(const Cells& cells) { return std::ranges::all_of(cells, &std::string_view::empty); }

// Whether they are several numbers that only rise or only fall, as the strikes along a table's edge do.
bool is_axis(const Cells& cells) {
  if (cells.size() < 2 || !std::ranges::all_of(cells, is_number)) return false;
  std::vector<double> numbers;
  for (const std::string_view cell : cells) {
    numbers.push_back(read_number(cell, '.').value_or(read_number(cell, ',').value_or(0)));
  }
  return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ||
         std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end();
}

bool is_whole_axis(const Cells& cells) { return std::ranges::all_of(cells, is_digits) && is_axis(cells); }

// Such as 5% or 3M, which may be a value with a unit. A date or a time is not.
bool may_be_value(std::string_view cell) {
  return resembles_value(cell) && cell.find_first_of("-/:", 1) == std::string_view::npos;
}

bool has_unit(std::string_view cell) { return !cell.empty() && !is_number(cell) && may_be_value(cell); }

// Whether they are several, such as 10%, 20% and 30%.
bool all_have_units(const Cells& cells) { return cells.size() > 1 && std::ranges::all_of(cells, has_unit); }

// A note would pass for a row of labels and empty cells, and so hide a two-way table's edge.
void check_for_closing_note(CsvRows rows, std::size_t width) {
  const auto is_note = [&](const CsvRow& row) {
    return row.width() < width && std::ranges::none_of(row.cells, is_number);
  };
  const auto last_values = std::ranges::find_if_not(rows.rbegin(), rows.rend(), is_note);
  if (last_values == rows.rbegin() || last_values == rows.rend()) return;
  const CsvRow& note = *last_values.base();
  refuse_data("row {} ({}) has no numbers; if it is a note, delete it, or give a range as FILE:B2:F6",
              note.number, quoted_cells(note));
}

class BlockSearch {
 public:
  explicit BlockSearch(const Sheet& sheet) : sheet_(sheet) {
    ColumnChoice table = find_table(sheet);
    if (table.rows.empty())
      refuse_data("it has no values under its header, {}", quoted_cells(sheet.rows.back()));
    block_.header = std::move(table.header);
    block_.rows = std::move(table.rows);
    width_ = std::ranges::max_element(block_.rows, {}, &CsvRow::width)->width();
    if (block_.header) width_ = std::max(width_, block_.header->width());
    check_for_closing_note(block_.rows, width_);
    // A table need not start in column A.
    while (corner_ < width_ && is_blank(column_of(block_.rows, corner_)) && name_of(corner_).empty())
      ++corner_;
    if (!block_.header) look_for_header_of_numbers();
  }

  BlockChoice in_columns(const CellRange& range) && {
    block_.first_column = range.first_column;
    block_.columns = range.columns();
    return std::move(block_);
  }

  BlockChoice past_labels() && {
    std::size_t column = corner_;
    if (has_index()) ++column;
    for (; column < width_ && holds_labels(column); ++column) {
      if (std::ranges::all_of(column_of(block_.rows, column), may_be_value)) {
        block_.doubt =
            fmt::format("column {} was read as labels, since it has no plain number", column_name(column));
      }
    }
    if (column >= width_) {
      refuse_data("it has no block of numbers; row {} has {}", block_.rows.front().number,
                  quoted_cells(block_.rows.front()));
    }
    if (column == corner_) look_for_labels_of_numbers();
    block_.first_column = column;
    block_.columns = width_ - column;
    return std::move(block_);
  }

 private:
  std::string_view name_of(std::size_t column) const {
    return block_.header ? block_.header->cell(column) : "";
  }

  bool holds_labels(std::size_t column) const {
    const Cells cells = column_of(block_.rows, column);
    return !is_blank(cells) && std::ranges::none_of(cells, is_number);
  }

  // Whether the header marks the first column as labels, even if they are numbers: by a blank, or by being
  // numbers itself everywhere else.
  bool has_index() const {
    if (!block_.header) return false;
    const Cells names = right_of(*block_.header, corner_);
    return name_of(corner_).empty() ||
           (!is_number(name_of(corner_)) && !names.empty() && std::ranges::all_of(names, is_number));
  }

  // A two-way table has numbers along its top, and a word or a blank in its corner.
  void look_for_header_of_numbers() {
    const CsvRow& top = block_.rows.front();
    const CsvRows below = CsvRows(block_.rows).subspan(1);
    if (below.empty()) return;
    const Cells edge = column_of(below, corner_);
    const std::string_view corner = top.cell(corner_);
    const bool above_labels = corner.empty() && std::ranges::none_of(edge, is_number) && !is_blank(edge);
    const bool between_axes =
        (corner.empty() || !resembles_value(corner)) && is_axis(right_of(top, corner_)) && is_axis(edge);
    const bool units_above_numbers = corner.empty() && all_have_units(right_of(top, corner_));
    if (above_labels || between_axes || units_above_numbers) {
      block_.header = top;
      block_.rows.erase(block_.rows.begin());
      return;
    }
    const auto is_whole = [&](const CsvRow& row) {
      return std::ranges::all_of(right_of(row, corner_), is_digits);
    };
    if (may_be_numbered_header(top, below, width_ - 1) ||
        (is_whole_axis(right_of(top, corner_)) && std::ranges::none_of(below, is_whole))) {
      block_.doubt = fmt::format("row {} was read as values, though it may be a header", top.number);
    }
  }

  void look_for_labels_of_numbers() {
    const CsvRow& top = block_.rows.front();
    const bool under_title = sheet_.rows.front().number < top.number && !block_.header;
    if (under_title && may_be_one_column(block_.rows, sheet_.separator)) {
      block_.doubt =
          fmt::format("{} was read as several numbers, though it may be one", quoted_cell(top.text));
    } else if (width_ > corner_ + 1 && (may_count_rows(under_title) || may_be_edge())) {
      block_.doubt =
          fmt::format("column {} was read as values, though it may be labels", column_name(corner_));
    }
  }

  bool may_count_rows(bool under_title) const {
    return is_whole_axis(column_of(block_.rows, corner_)) &&
           (block_.header || under_title || counts_rows_from(0, block_.rows) ||
            counts_rows_from(1, block_.rows));
  }

  // A word before 1M and 3M may be a two-way table's corner, or one more name, as ON is for overnight rates.
  bool may_be_edge() const {
    return block_.header && !resembles_value(name_of(corner_)) &&
           all_have_units(right_of(*block_.header, corner_));
  }

  const Sheet& sheet_;
  BlockChoice block_;
  std::size_t width_ = 0;
  std::size_t corner_ = 0;  // The first column that is not empty.
};

}  // namespace

BlockChoice choose_block(const Sheet& sheet, const std::optional<CellRange>& columns) {
  return columns ? BlockSearch(sheet).in_columns(*columns) : BlockSearch(sheet).past_labels();
}

}  // namespace mcpi::cli
