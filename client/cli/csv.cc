#include "client/cli/csv.h"

#include <absl/strings/ascii.h>

#include <optional>
#include <utility>

#include "client/cli/data_refusal.h"

namespace mcpi::cli {
namespace {

// As lenient as a spreadsheet: a quote counts only at the start of a cell, and closes only at its end.
class RowParser {
 public:
  RowParser(std::string_view text, char separator) : text_(text), separator_(separator) {}

  bool at_end() const { return at_ == text_.size(); }

  // False if a quote never closes, which ends the text.
  bool read_row() {
    const std::size_t start = at_;
    const bool prose = text_.substr(at_).starts_with("# ");  // Whose quotes need not pair up.
    bool quoted = false;
    for (bool more = true; more; more = take(separator_)) {
      skip_blanks();
      quoted = !prose && take('"');
      const std::optional<std::string> cell = quoted ? quoted_cell() : plain_cell();
      if (!cell) return false;
      if (quoted || !cell->empty() || separator_ != ' ') row_.cells.emplace_back(trimmed(*cell));
    }
    row_.text = trimmed(text_.substr(start, at_ - start));
    take('\r');
    take('\n');

    // A lone "" is how programs tell an empty cell in a single column from an empty row.
    const bool kept = row_.width() > 0 || (row_.cells.size() == 1 && (quoted || separator_ == ' '));
    CsvRow row = std::exchange(row_, {row_.number + 1});
    if (kept) rows_.push_back(std::move(row));
    return true;
  }

  std::vector<CsvRow>& rows() { return rows_; }
  const CsvRow& open_row() const { return row_; }

 private:
  bool take(char wanted) {
    if (at_end() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  void skip_blanks() {
    while (!at_cell_end() && absl::ascii_isblank(text_[at_])) ++at_;
  }

  bool at_cell_end() const {
    return at_end() || text_[at_] == separator_ || text_[at_] == '\r' || text_[at_] == '\n';
  }

  std::string plain_cell() {
    const std::size_t start = at_;
    while (!at_cell_end()) ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  std::optional<std::string> quoted_cell() {
    std::string cell;
    while (!at_end()) {
      const std::size_t start = at_++;
      if (text_[start] == '"' && take('"')) {
        cell += '"';
        continue;
      }
      if (text_[start] == '"') {
        skip_blanks();
        if (at_cell_end()) return cell;
      }
      cell += text_.substr(start, at_ - start);
    }
    return std::nullopt;
  }

  static std::string_view trimmed(std::string_view text) {
    const auto kept = absl::StripAsciiWhitespace({text.data(), text.size()});
    return {kept.data(), kept.size()};
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::vector<CsvRow> rows_;
  CsvRow row_{1};
};

}  // namespace

std::size_t CsvRow::width() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::vector<CsvRow> read_rows(std::string_view text, char separator, std::size_t most_rows) {
  RowParser parser(text, separator);
  while (!parser.at_end() && parser.rows().size() <= most_rows) {
    if (parser.read_row()) continue;
    refuse_data("row {}, column {}: the quote is never closed; close it or delete it",
                parser.open_row().number, parser.open_row().cells.size() + 1);
  }
  return std::move(parser.rows());
}

std::vector<CsvRow> sample_rows(std::string_view text, char separator) {
  constexpr std::size_t kSampledBytes = 1 << 16;
  RowParser parser(text.substr(0, kSampledBytes), separator);
  while (!parser.at_end()) parser.read_row();
  return std::move(parser.rows());
}

}  // namespace mcpi::cli
