#include "client/cli/column_choice.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <ranges>

#include "client/cli/cell_number.h"
#include "client/cli/data_refusal.h"
#include "client/cli/header_row.h"

namespace mcpi::cli {
namespace {

bool is_wide(const CsvRow& row) { return row.width() > 1; }

void skip_row_names(ColumnChoice& choice) {
  if (choice.header) choice.header->cells.emplace(choice.header->cells.begin());
}

void check_position_is_no_name(const ColumnChoice& choice) {
  const std::string position = std::to_string(choice.column + 1);
  if (!choice.header || choice.header->cell(choice.column) == position) return;
  if (std::ranges::count(choice.header->cells, position) == 0) return;
  refuse_data(
      "{0} is one column's position and another's name in row {1} ({2}); give a name in quotes, as "
      "'FILE:\"{0}\"'",
      position, choice.header->number, quoted_cells(*choice.header));
}

void check_first_column_is_whole(const ColumnChoice& table, const Sheet& sheet) {
  const auto has_comma = [](const CsvRow& row) { return row.text.find(',') != std::string_view::npos; };
  const bool has_names =
      table.header ? is_wide(*table.header) : !sheet.comments.empty() && has_comma(sheet.comments.back());
  if ((has_names && sheet.separator == ',') || !may_be_one_column(table.rows, sheet.separator)) return;
  const CsvRow& row = *std::ranges::find_if(table.rows, is_wide);
  refuse_data(
      "row {}: {} may be one number or two; put a header above each column, and choose one by its "
      "name, as FILE:COLUMN",
      row.number, quoted_cell(row.text));
}

ColumnChoice choose_by_position(const Sheet& sheet, std::size_t column) {
  ColumnChoice choice = find_table(sheet);
  choice.column = column;
  check_position_is_no_name(choice);
  if (column == 0) check_first_column_is_whole(choice, sheet);
  if (!choice.header && may_be_numbered_header(choice.rows[0], CsvRows(choice.rows).subspan(1), column)) {
    choice.doubt = fmt::format("row {} was read as a value; if it is a header, delete it or put words in it",
                               choice.rows[0].number);
  }
  return choice;
}

// Whether the header names a later column that has numbers, though most rows may end before it. One number
// alone is more likely a note, such as a total.
bool has_short_column(const ColumnChoice& table) {
  for (std::size_t column = 1; table.header && column < table.header->width(); ++column) {
    const auto has_number = [column](const CsvRow& row) { return is_number(row.cell(column)); };
    if (!table.header->cell(column).empty() && std::ranges::count_if(table.rows, has_number) > 1) return true;
  }
  return false;
}

ColumnChoice choose_the_only_column(const Sheet& sheet) {
  ColumnChoice choice = choose_by_position(sheet, 0);
  const auto wide = std::ranges::find_if(choice.rows, is_wide);
  if ((sheet.width == 1 && !has_short_column(choice)) || wide == choice.rows.end()) return choice;
  // An index or row names, as pandas and R add, are no column of data.
  if (choice.header && choice.header->width() == 2 && choice.header->cell(0).empty()) {
    choice.column = 1;
    return choice;
  }
  const CsvRow shown = choice.header.value_or(*wide);
  refuse_data("it has {} columns ({}); choose one by its name or position, as FILE:COLUMN",
              std::max(sheet.width, shown.width()), quoted_cells(shown));
}

// Finds a name in either case, unless some cell has it exactly.
class NameSearch {
 public:
  NameSearch(const Sheet& sheet, std::string_view name) : sheet_(sheet), name_(name) {
    const auto has_it = [&](const CsvRow& row) { return !columns_in(row).empty(); };
    exact_ = std::ranges::any_of(sheet.rows, has_it) || std::ranges::any_of(sheet.comments, has_it);
  }

  std::vector<std::size_t> columns_in(const CsvRow& row) const {
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const bool after_hash = i == 0 && without_hash(row.cells[i]) == without_hash(name_);
      const bool same = exact_ ? row.cells[i] == name_ : absl::EqualsIgnoreCase(row.cells[i], name_);
      if (same || after_hash) columns.push_back(i);
    }
    return columns;
  }

  // A title or a comment may repeat a column's name, but seldom has the header's width. Null if no row has
  // it.
  const CsvRow* header() const {
    const CsvRow* misfit = nullptr;
    const auto is_header = [&](const CsvRow& row, bool fits) {
      if (columns_in(row).empty()) return false;
      if (misfit == nullptr) misfit = &row;
      return fits;
    };
    for (const CsvRow& row : candidates()) {
      const bool fits = sheet_.separator == ' ' ? row.width() == sheet_.width : row.width() >= sheet_.width;
      if (is_header(row, fits)) return &row;
    }
    for (const CsvRow& row : std::views::reverse(sheet_.comments)) {
      if (is_header(row, row.width() == sheet_.width)) return &row;
    }
    return misfit;
  }

 private:
  static std::string_view without_hash(std::string_view name) {
    return name.starts_with('#') ? name.substr(std::min(name.find_first_not_of("# "), name.size())) : name;
  }

  // A name such as 0, or a position that is out of range, must not be found among the values.
  CsvRows candidates() const {
    const auto first = sheet_.first_numbers();
    if (!is_digits(name_) || first == sheet_.rows.end()) return sheet_.rows;
    const bool has_fraction = std::ranges::any_of(
        first->cells, [](const std::string& cell) { return is_number(cell) && !is_digits(cell); });
    const bool under_short_header = first != sheet_.rows.begin() &&
                                    has_row_names(first[-1], {first, sheet_.rows.end()}, sheet_.separator);
    return {sheet_.rows.begin(), has_fraction || under_short_header ? first : first + 1};
  }

  const Sheet& sheet_;
  std::string name_;
  bool exact_ = true;
};

[[noreturn]] void refuse_name(const Sheet& sheet, std::string_view name) {
  const ColumnChoice table = find_table(sheet);
  const auto headless = [&] { return sheet.comments.empty() ? table.rows[0] : sheet.comments.back(); };
  const CsvRow shown = table.header ? *table.header : headless();
  std::string_view cure = "give one of its names, or a position from 1";
  if (sheet.separator == ' ' && name.find(' ') != std::string_view::npos) {
    cure = "spaces divide its columns, so quote a name that has one, and leave none in a value";
  }
  if (shown.text.find("\uFFFD") != std::string_view::npos)
    cure = "save it as UTF-8, or give a position from 1";
  refuse_data("it has no column {}; row {} has {}; {}", quoted_cell(name), shown.number, quoted_cells(shown),
              cure);
}

// Under a single name, each row is a single number.
void join_cells(ColumnChoice& choice) {
  const bool all_wide = std::ranges::all_of(choice.rows, is_wide);
  if (all_wide && (counts_rows_from(0, choice.rows) || counts_rows_from(1, choice.rows))) {
    choice.doubt = "its commas were read as decimal marks; if they follow row numbers, name both columns";
  }
  for (CsvRow& row : choice.rows) {
    if (row.cells.size() > 1) row.cells = {std::string(row.text)};
  }
}

ColumnChoice choose_by_name(const Sheet& sheet, std::string_view name) {
  const NameSearch search(sheet, name);
  const CsvRow* const header = search.header();
  if (header == nullptr) refuse_name(sheet, name);
  const std::vector<std::size_t> columns = search.columns_in(*header);
  if (columns.size() > 1) {
    refuse_data("row {} has several columns {}; choose one by its position", header->number,
                quoted_cell(name));
  }

  const auto below = std::ranges::upper_bound(sheet.rows, header->number, {}, &CsvRow::number);
  ColumnChoice choice{*header, {below, sheet.rows.end()}, columns[0]};
  if (header->cells.size() == 1 && may_be_one_column(choice.rows, sheet.separator)) {
    join_cells(choice);
  } else if (!header->text.starts_with('#') && has_row_names(*header, choice.rows, sheet.separator)) {
    skip_row_names(choice);
    ++choice.column;
  }
  return choice;
}

}  // namespace

bool may_be_one_column(CsvRows rows, char separator) {
  const auto may_be_one_number = [&](const CsvRow& row) {
    if (separator == ' ') return row.cells.size() == 1 || has_spaced_thousands(row.text);
    if (row.cells.size() == 1) return !absl::StrContains(row.cells[0], '.');
    return read_number(row.text, ',').has_value();
  };
  return (separator == ',' || separator == ' ') && std::ranges::all_of(rows, may_be_one_number) &&
         std::ranges::any_of(rows, is_wide);
}

// The table starts at the first number. Full rows that adjoin it from above belong to
// it too, or a bad first value would pass for the header, and the header for a title.
ColumnChoice find_table(const Sheet& sheet) {
  const auto holds_values = [&](const CsvRow& row) {
    return sheet.has_number(row) || std::ranges::all_of(row.cells, resembles_value);
  };
  const auto joins = [&](const CsvRow& row, const CsvRow& below) {
    if (holds_values(below)) return holds_values(row) || row.width() >= sheet.width;
    const bool may_be_title = sheet.separator == ' ';  // Whose words may be as many as the columns.
    return row.width() == sheet.width && row.number + 1 == below.number && !may_be_title;
  };
  auto top = sheet.first_numbers();
  if (top == sheet.rows.end()) top = sheet.rows.begin();
  while (top != sheet.rows.begin() && joins(top[-1], *top)) --top;

  const CsvRows below(top + 1, sheet.rows.end());
  if (!holds_values(*top) || is_numbered_header(*top, below)) return {*top, {below.begin(), below.end()}};

  ColumnChoice table{std::nullopt, {top, sheet.rows.end()}};
  // R's header is in quotes. Any other short row may be a title.
  if (top != sheet.rows.begin() && top[-1].text.starts_with('"') &&
      has_row_names(top[-1], table.rows, sheet.separator)) {
    table.header = top[-1];
    skip_row_names(table);
  }
  return table;
}

bool names_column(const Sheet& sheet, std::string_view name) {
  return NameSearch(sheet, name).header() != nullptr;
}

std::string ColumnChoice::title() const {
  if (!header) return fmt::format("column {}", column + 1);
  return fmt::format("column {} ({})", column + 1, quoted_cell(header->cell(column)));
}

ColumnChoice choose_column(const Sheet& sheet, std::string_view request) {
  if (request.empty()) return choose_the_only_column(sheet);
  if (request.size() > 2 && request.starts_with('"') && request.ends_with('"')) {
    return choose_by_name(sheet, request.substr(1, request.size() - 2));
  }
  const std::size_t widest = std::ranges::max_element(sheet.rows, {}, &CsvRow::width)->width();
  std::size_t position = 0;
  if (absl::SimpleAtoi(std::string(request), &position) && position >= 1 && position <= widest) {
    return choose_by_position(sheet, position - 1);
  }
  return choose_by_name(sheet, request);
}

}  // namespace mcpi::cli
