// "Max" is also a person and "SD" a state, and a value may equal the mean by chance. So it takes two signs of
// three to mark a row: a statistic's name, that statistic's value, and a break with the rows above. Only the
// plainest names, such as "Total", are enough alone.
#include "client/cli/summary_row.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "client/cli/cell_number.h"

namespace mcpi::cli {
namespace {

using Values = std::span<const double>;

double count_of(Values values) { return static_cast<double>(values.size()); }
double sum_of(Values values) { return std::reduce(values.begin(), values.end()); }
double mean_of(Values values) { return sum_of(values) / count_of(values); }
double least_of(Values values) { return std::ranges::min(values); }
double greatest_of(Values values) { return std::ranges::max(values); }

double median_of(Values values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

double variance_of(Values values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / (count_of(values) - 1);
}

double deviation_of(Values values) { return std::sqrt(variance_of(values)); }
double standard_error_of(Values values) { return std::sqrt(variance_of(values) / count_of(values)); }

struct Statistic {
  double (*of)(Values);
  std::string_view names;  // In lower case, each between spaces.
};

constexpr std::array<Statistic, 9> kStatistics = {{
    {sum_of,
     " total totals subtotal grandtotal sum all overall summe gesamt somme suma soma totale totaal summa "
     "合計 合计 "},
    {mean_of,
     " mean average avg all overall mittelwert durchschnitt moyenne media média promedio gemiddelde 平均 "},
    {median_of, " median "},
    {deviation_of, " sd std stdev stddev deviation "},
    {standard_error_of, " se sem stderr "},
    {variance_of, " var variance "},
    {least_of, " min minimum "},
    {greatest_of, " max maximum "},
    {count_of, " n count "},
}};

constexpr std::string_view kPlainestNames = " total totals subtotal grandtotal sum mean average ";

// Summaries lie at the foot, and this many rows hold a generous set.
constexpr std::size_t kMostSummaryRows = 16;

bool is_listed(const std::string& word, std::string_view names) {
  return names.find(' ' + word + ' ') != std::string_view::npos;
}

// In lower case, with no punctuation: "S.D. (kg)" gives "sd" and "kg".
std::vector<std::string> words_of(const std::string& cell) {
  std::string text = absl::AsciiStrToLower(cell);
  std::erase_if(text, absl::ascii_ispunct);
  return absl::StrSplit(text, ' ', absl::SkipEmpty());
}

bool names_statistic(const CsvRow& row, const Statistic& statistic) {
  const auto is_name = [&](const std::string& word) { return is_listed(word, statistic.names); };
  return std::ranges::any_of(row.cells,
                             [&](auto& cell) { return std::ranges::any_of(words_of(cell), is_name); });
}

bool names_any_statistic(const CsvRow& row) {
  return std::ranges::any_of(kStatistics, [&](const Statistic& each) { return names_statistic(row, each); });
}

bool has_plainest_name(const CsvRow& row) {
  return std::ranges::any_of(row.cells, [](const std::string& cell) {
    const std::vector<std::string> words = words_of(cell);
    return is_listed(std::accumulate(words.begin(), words.end(), std::string()), kPlainestNames);
  });
}

// Whether `shown` is `exact`, rounded to as many decimals as it has.
bool is_rounding_of(double shown, double exact) {
  double scale = 1;
  while (scale < 1e9 && std::round(shown * scale) / scale != shown) scale *= 10;
  return std::abs(shown - exact) <= 0.5 / scale + 1e-12 * std::abs(exact);
}

bool has_named_value(const CsvRow& row, double value, Values others) {
  return others.size() > 1 && std::ranges::any_of(kStatistics, [&](const Statistic& each) {
           return names_statistic(row, each) && is_rounding_of(value, each.of(others));
         });
}

// With no name to go by, the match must be one that chance seldom makes.
bool is_sum_or_mean(double value, Values others) {
  if (others.size() < 3 || std::ranges::count(others, value) > 0) return false;
  const double sum = sum_of(others);
  if (value == std::round(value)) return std::abs(value - sum) <= 1e-12 * std::abs(sum);
  return is_rounding_of(value, sum) || is_rounding_of(value, mean_of(others));
}

// Whether it follows the first empty row, or its label is the first that is no number or date, or is blank.
bool breaks_with(const CsvRow& row, CsvRows above, std::size_t column) {
  const bool unbroken = above.size() > 1 && above.back().number - above.front().number < above.size();
  if (unbroken && row.number > above.back().number + 1) return true;
  if (column == 0) return false;
  const auto is_blank = [](const CsvRow& each) { return each.cell(0).empty(); };
  const auto is_word = [](const CsvRow& each) { return !resembles_value(each.cell(0)); };
  return (is_blank(row) && std::ranges::none_of(above, is_blank)) ||
         (is_word(row) && std::ranges::none_of(above, is_word));
}

}  // namespace

const CsvRow* find_summary_row(CsvRows rows, Values values, std::size_t column) {
  const CsvRow& top = rows.front();
  if (has_plainest_name(top) && has_named_value(top, values.front(), values.subspan(1))) return &top;
  // Names that the first row has too are the data's own categories.
  const bool names_count = !names_any_statistic(top);

  for (std::size_t i = std::max(rows.size(), kMostSummaryRows + 1) - kMostSummaryRows; i < rows.size(); ++i) {
    const CsvRow& row = rows[i];
    const Values above = values.first(i);
    const bool named = names_count && names_any_statistic(row);
    if (named && has_named_value(row, values[i], above)) return &row;
    if (breaks_with(row, rows.first(i), column) && (named || is_sum_or_mean(values[i], above))) return &row;
    if (has_plainest_name(row) && !has_plainest_name(top) &&
        std::ranges::all_of(rows.subspan(i), names_any_statistic)) {
      return &row;
    }
  }
  return nullptr;
}

bool is_summary(std::string_view label, double value, Values others) {
  return has_named_value({.cells = {std::string(label)}}, value, others);
}

}  // namespace mcpi::cli
