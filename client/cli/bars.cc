#include "client/cli/bars.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "client/cli/numbers.h"
#include "client/cli/result_text.h"
#include "client/histogram.h"
#include "client/result_tables.h"

namespace mcpi::cli {
namespace {

constexpr int kMostBars = 50;    // Down a tall terminal, or across a line.
constexpr int kLongestBar = 30;  // In characters.

// By eighths of a character.
constexpr std::array<std::string_view, 8> kWidths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
constexpr std::array<std::string_view, 9> kHeights = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

// One bin, or several neighbours.
struct Bar {
  double low;
  double high;
  v1::Result sum;
};

int bins_to_a_bar(const v1::Histogram& histogram) {
  return (client::bin_count(histogram) + kMostBars - 1) / kMostBars;
}

// A reply does not say how its bins' errors are correlated, so their intervals add up as in the worst case.
void add_bin(v1::Result& sum, const v1::Result& bin) {
  sum.set_value(sum.value() + bin.value());
  sum.set_lower(sum.lower() + bin.lower());
  sum.set_upper(sum.upper() + bin.upper());
  sum.set_exact(sum.exact() && bin.exact());
}

std::vector<Bar> bars_of(const v1::EstimateResponse& run, const v1::Histogram& histogram) {
  std::vector<Bar> bars;
  for (int bin = 0; bin < client::bin_count(histogram); ++bin) {
    const v1::Result& result = run.results(client::bin_place(histogram, bin));
    if (bin % bins_to_a_bar(histogram) == 0) {
      bars.push_back({histogram.edges(bin), histogram.edges(bin + 1), result});
    } else {
      bars.back().high = histogram.edges(bin + 1);
      add_bin(bars.back().sum, result);
    }
  }
  return bars;
}

// Each bar's size, where the largest has `steps`. Only a bar that holds nothing has none.
std::vector<int> bar_sizes(const std::vector<Bar>& bars, int steps) {
  double largest = 0;
  for (const Bar& bar : bars) largest = std::max(largest, std::abs(bar.sum.value()));
  std::vector<int> sizes;
  for (const Bar& bar : bars) {
    const double share = std::abs(bar.sum.value()) / largest;
    sizes.push_back(share > 0 ? std::max(1, static_cast<int>(std::lround(share * steps))) : 0);
  }
  return sizes;
}

std::string draw_bar(int eighths, bool negative) {
  std::string bar;
  for (int i = 0; i < (negative ? eighths + 7 : eighths) / 8; ++i) bar += negative ? "░" : "█";
  return negative ? bar : bar.append(kWidths.at(eighths % 8));
}

// With the digits that tell neighbours apart, and in full up to millions.
std::string format_edge(const v1::Histogram& histogram, double edge) {
  const double width = histogram.edges(1) - histogram.edges(0);
  return format_value(edge, width < 1e6 ? std::min(width, 10.0) : width);
}

// The labels of the quantiles that fall below the range, in each bar, and above the range.
std::vector<Row> place_marks(const v1::EstimateResponse& run, const v1::Histogram& histogram,
                             const std::vector<Bar>& bars) {
  std::vector<Row> labels(bars.size() + 2);
  for (const v1::Histogram::Mark& mark : histogram.marks()) {
    const double at = client::marked_result(run, mark).value();
    const auto begun = std::ranges::upper_bound(bars, at, {}, &Bar::low) - bars.begin();
    (at > bars.back().high ? labels.back() : labels[begun]).push_back(client::mark_label(run, mark));
  }
  return labels;
}

std::string with_marks(const std::string& bar, Row labels) {
  if (labels.empty()) return bar;
  if (labels.size() > 3) labels = {labels.front(), "...", labels.back()};
  return fmt::format("{:{}} < {}", bar, kLongestBar, fmt::join(labels, "; "));
}

std::string bars_heading(const v1::Histogram& histogram) {
  const int bins = client::bin_count(histogram);
  const int merged = bins_to_a_bar(histogram);
  return fmt::format("{}: {} in {} bin{}{}\n", histogram.name(), histogram.variable(), format_count(bins),
                     bins > 1 ? "s" : "",
                     merged > 1 ? fmt::format(", {} to a bar; --csv or --json prints each", merged) : "");
}

std::string format_outside(const v1::Result& share) {
  return share.value() == 0 ? "0" : format_estimate(share);
}

}  // namespace

std::string format_bars(const v1::EstimateResponse& run, const v1::Histogram& histogram) {
  const std::vector<Bar> bars = bars_of(run, histogram);
  const std::vector<int> sizes = bar_sizes(bars, 8 * kLongestBar);
  const std::vector<Row> marks = place_marks(run, histogram, bars);

  std::vector<Row> table = {{"from", "to", client::bin_quantity(histogram), "+/-"}};
  const auto add_outside = [&](const char* side, double edge, const v1::Result& share, const Row& labels) {
    if (share.value() == 0 && labels.empty()) return;
    table.push_back({side, format_edge(histogram, edge), format_estimate(share), format_half_width(share),
                     with_marks("", labels)});
  };
  add_outside("below", bars.front().low, histogram.below(), marks.front());
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const auto& [low, high, sum] = bars[i];
    table.push_back({format_edge(histogram, low), format_edge(histogram, high), format_estimate(sum),
                     format_half_width(sum), with_marks(draw_bar(sizes[i], sum.value() < 0), marks[i + 1])});
  }
  add_outside("above", bars.back().high, histogram.above(), marks.back());
  return bars_heading(histogram) + format_table(table, table.back().size(), "  ");
}

Row outline_headings() { return {"range", "widest +/-", "below", "above", "shape"}; }

Row outline_cells(const v1::EstimateResponse& run, const v1::Histogram& histogram) {
  const std::vector<Bar> bars = bars_of(run, histogram);
  std::string shape;
  for (const int size : bar_sizes(bars, 8)) shape += kHeights.at(size);
  return {format_edge(histogram, bars.front().low) + " to " + format_edge(histogram, bars.back().high),
          format_half_width(run.results(client::widest_cell(run, client::table_of_bins(histogram)))),
          format_outside(histogram.below()), format_outside(histogram.above()), "|" + shape + "|"};
}

}  // namespace mcpi::cli
