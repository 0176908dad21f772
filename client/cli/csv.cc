#include "client/cli/csv.h"

#include <absl/strings/ascii.h>
#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

namespace mcpi::cli {
namespace {

constexpr std::size_t kCsvBlock = 1 << 16;

class RowParser {
 public:
  explicit RowParser(char separator) {
    csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, separator);
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  void feed(std::string_view text) {
    if (csv_parse(&parser_, text.data(), text.size(), end_cell, end_row, this) != text.size()) {
      throw std::bad_alloc();  // Its only failure, unless it is strict.
    }
  }

  void finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    if (csv_fini(&parser_, end_cell, end_row, this) != 0) {
      throw std::invalid_argument(
          fmt::format("row {}, column {}: the quote is never closed", row_.number, row_.cells.size() + 1));
    }
  }

  std::vector<CsvRow>& rows() { return rows_; }

 private:
  static void end_cell(void* bytes, std::size_t size, void* context) {
    RowParser& self = *static_cast<RowParser*>(context);
    self.written_ = bytes != nullptr;
    self.row_.cells.emplace_back(absl::StripAsciiWhitespace({static_cast<const char*>(bytes), size}));
  }

  static void end_row(int mark, void* context) {
    RowParser& self = *static_cast<RowParser*>(context);
    const bool after_return = std::exchange(self.last_mark_, mark) == '\r';
    if (after_return && mark == '\n' && self.row_.cells.empty()) return;

    // A lone "" is how programs tell an empty cell in a single column from an empty row.
    const bool kept = self.row_.width() > 0 || (self.row_.cells.size() == 1 && self.written_);
    CsvRow row = std::exchange(self.row_, {self.row_.number + 1});
    if (kept) self.rows_.push_back(std::move(row));
  }

  csv_parser parser_{};
  std::vector<CsvRow> rows_;
  CsvRow row_{1};
  bool written_ = false;  // Whether the last cell had any text, if only quotes.
  int last_mark_ = 0;
};

}  // namespace

std::size_t CsvRow::width() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

char find_separator(std::string_view text) {
  for (const char separator : {'\t', ';'}) {
    RowParser parser(separator);
    parser.feed(text.substr(0, kCsvBlock));
    parser.feed("\n");
    // The earlier rows may be a title, which follows no rule.
    const auto later = std::span(parser.rows()).subspan(parser.rows().size() / 2);
    const auto divided = std::ranges::count_if(later, [](const CsvRow& row) { return row.cells.size() > 1; });
    if (divided > 0 && 2 * divided >= std::ssize(later)) return separator;
  }
  return ',';
}

std::vector<CsvRow> read_rows(std::string_view text, char separator, std::size_t most_rows) {
  RowParser parser(separator);
  for (std::size_t at = 0; at < text.size(); at += kCsvBlock) {
    parser.feed(text.substr(at, kCsvBlock));
    if (parser.rows().size() > most_rows) return std::move(parser.rows());
  }
  parser.finish();
  return std::move(parser.rows());
}

}  // namespace mcpi::cli
