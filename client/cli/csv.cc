#include "client/cli/csv.h"

#include <absl/strings/ascii.h>
#include <csv.h>

#include <algorithm>
#include <utility>

#include "client/cli/data_refusal.h"

namespace mcpi::cli {
namespace {

class RowParser {
 public:
  RowParser(std::string_view text, char separator) : text_(text), spaced_(separator == ' ') {
    csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser_, separator);
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  bool at_end() const { return fed_ == text_.size(); }

  // A line at a time, since libcsv does not say where a row began or ended.
  void feed_line() {
    const std::size_t end = std::min(text_.find_first_of("\r\n", fed_), text_.size() - 1) + 1;
    const std::string_view line = text_.substr(fed_, end - fed_);
    const bool prose = fed_ == row_start_ && line.starts_with("# ");  // Whose quotes need not pair up.
    csv_set_quote(&parser_, prose ? '\0' : '"');
    fed_ = end;
    if (csv_parse(&parser_, line.data(), line.size(), end_cell, end_row, this) != line.size()) {
      throw std::bad_alloc();  // Its only failure, unless it is strict.
    }
  }

  // False if a quote is still open.
  bool finish() {
    csv_set_opts(&parser_, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    return csv_fini(&parser_, end_cell, end_row, this) == 0;
  }

  std::vector<CsvRow>& rows() { return rows_; }
  const CsvRow& open_row() const { return row_; }

 private:
  static void end_cell(void* bytes, std::size_t size, void* context) {
    RowParser& self = *static_cast<RowParser*>(context);
    if (bytes == nullptr && self.spaced_) return;
    self.written_ = bytes != nullptr;
    self.row_.cells.emplace_back(absl::StripAsciiWhitespace({static_cast<const char*>(bytes), size}));
  }

  static void end_row(int mark, void* context) {
    RowParser& self = *static_cast<RowParser*>(context);
    const std::size_t start = std::exchange(self.row_start_, self.fed_);
    const bool after_return = std::exchange(self.last_mark_, mark) == '\r';
    if (after_return && mark == '\n' && self.row_.cells.empty()) return;

    self.row_.text = trimmed(self.text_.substr(start, self.fed_ - start));
    // A lone "" is how programs tell an empty cell in a single column from an empty row.
    const bool kept = self.row_.width() > 0 || (self.row_.cells.size() == 1 && self.written_);
    CsvRow row = std::exchange(self.row_, {self.row_.number + 1});
    if (kept) self.rows_.push_back(std::move(row));
  }

  static std::string_view trimmed(std::string_view text) {
    const auto kept = absl::StripAsciiWhitespace({text.data(), text.size()});
    return {kept.data(), kept.size()};
  }

  std::string_view text_;
  bool spaced_;
  csv_parser parser_{};
  std::size_t fed_ = 0;        // How much of the text the parser has had.
  std::size_t row_start_ = 0;  // Where in the text `row_` began.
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

std::vector<CsvRow> read_rows(std::string_view text, char separator, std::size_t most_rows) {
  RowParser parser(text, separator);
  while (!parser.at_end() && parser.rows().size() <= most_rows) parser.feed_line();
  if (!parser.finish()) {
    refuse_data("row {}, column {}: the quote is never closed; close it or delete it",
                parser.open_row().number, parser.open_row().cells.size() + 1);
  }
  return std::move(parser.rows());
}

std::vector<CsvRow> sample_rows(std::string_view text, char separator) {
  constexpr std::size_t kSampledBytes = 1 << 16;
  RowParser parser(text.substr(0, kSampledBytes), separator);
  while (!parser.at_end()) parser.feed_line();
  parser.finish();
  return std::move(parser.rows());
}

}  // namespace mcpi::cli
