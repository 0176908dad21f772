#include "client/cli/cell_block.h"

#include "client/cli/cell_number.h"
#include "client/cli/data_refusal.h"
#include "client/cli/sheet.h"
#include "client/limits.h"

namespace mcpi::cli {
namespace {

struct Cell {
  const CsvRow* row;
  std::size_t column;

  std::string_view text() const { return row->cell(column); }
};

[[noreturn]] void refuse_cell(const CellBlock& block, Cell cell, std::string_view why) {
  refuse_data("{}: {}", block.place(*cell.row, cell.column), why);
}

// The first cell that can be read in only one way decides for all. A point is in doubt only among semicolons,
// which come from the places where it divides thousands.
char decimal_mark(const CellBlock& block, const std::vector<Cell>& cells) {
  const Cell* doubtful = nullptr;
  for (const Cell& cell : cells) {
    const std::size_t at = cell.text().find_first_of(".,");
    if (at == std::string_view::npos || !is_number(cell.text())) continue;
    const char mark = cell.text()[at];
    if (!may_be_grouped(cell.text(), mark) || (mark == '.' && block.separator != ';')) return mark;
    if (doubtful == nullptr) doubtful = &cell;
  }
  if (doubtful == nullptr) return '.';
  refuse_cell(
      block, *doubtful,
      fmt::format("the mark in {} may divide thousands or start decimals; save the column with no mark "
                  "between thousands, or with another number of decimals",
                  quoted_cell(doubtful->text())));
}

std::string cure_for(const CellBlock& block, Cell cell) {
  const std::string_view text = cell.text();
  if (is_grouped_number(text)) return "save it with no marks between thousands";
  if (text.find("\uFFFD") != std::string_view::npos) return "save the file as UTF-8, with plain numbers";
  if (cell.row == block.rows.data() && !resembles_value(text)) return std::string(block.header_advice);
  return fmt::format("write a plain number, with no unit or symbol, or {}", block.way_round);
}

double value_in(const CellBlock& block, Cell cell, char mark) {
  const std::string_view text = cell.text();
  if (const std::optional<double> value = read_number(text, mark)) return *value;
  if (text.empty())
    refuse_cell(block, cell, fmt::format("the cell is empty; fill it or {}", block.way_round));
  if (is_number(text)) {
    refuse_cell(block, cell,
                fmt::format("the {}'s decimal mark is '{}', and {} has another; use one throughout, and "
                            "none between thousands",
                            block.columns == 1 ? "column" : "table", mark, quoted_cell(text)));
  }
  refuse_cell(block, cell,
              fmt::format("{} is not a finite number; {}", quoted_cell(text), cure_for(block, cell)));
}

}  // namespace

std::vector<double> read_cells(const CellBlock& block) {
  if (block.rows.size() * block.columns > client::kMostDataValues) refuse_too_many_values();
  std::vector<Cell> cells;
  for (const CsvRow& row : block.rows) {
    for (std::size_t i = 0; i < block.columns; ++i) cells.push_back({&row, block.first_column + i});
  }
  const char mark = decimal_mark(block, cells);
  std::vector<double> values(cells.size());
  std::ranges::transform(cells, values.begin(), [&](Cell cell) { return value_in(block, cell, mark); });
  return values;
}

// Between spaces an empty cell leaves no trace, so a short row may have any of its cells out of place.
void check_widths(CsvRows rows, const CsvRow& model, char separator) {
  for (const CsvRow& row : rows) {
    if (separator == ' ' ? row.cells.size() == model.cells.size() : row.width() <= model.cells.size())
      continue;
    refuse_data(
        "row {} has {} cells ({}), and row {} has {}; give each column one name and each row one cell "
        "for it, with quotes around a cell that holds {:?}",
        row.number, row.width(), quoted_cells(row), model.number, model.cells.size(), separator);
  }
}

}  // namespace mcpi::cli
