#include "client/plot/histogram_chart.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numeric>

#include "client/histogram.h"
#include "client/plot/picture.h"

namespace mcpi::plot {
namespace {

double middle_of(const v1::Histogram& histogram, int bin) {
  return std::midpoint(histogram.edges(bin), histogram.edges(bin + 1));
}

// It stretches to a quantile outside the range, unless that would squeeze the bins.
Axis edge_axis(const v1::EstimateResponse& run, const v1::Histogram& histogram) {
  const double low = histogram.edges(0);
  const double high = histogram.edges(client::bin_count(histogram));
  const double reach = (high - low) / 2;
  std::vector<double> places = {low, high};
  for (const v1::Histogram::Mark& mark : histogram.marks()) {
    const double at = client::marked_result(run, mark).value();
    if (at >= low - reach && at <= high + reach) places.push_back(at);
  }
  return axis_around(histogram.variable(), places);
}

// The bins' tops, from zero and back to it.
std::vector<Point> skyline(const v1::Histogram& histogram, const Curve& bins) {
  std::vector<Point> corners = {{histogram.edges(0), 0}};
  for (int bin = 0; const Point& top : bins.value) {
    corners.push_back({histogram.edges(bin), top.y});
    corners.push_back({histogram.edges(++bin), top.y});
  }
  corners.push_back({corners.back().x, 0});
  return corners;
}

// An upright line, with its interval across the top.
void draw_quantile(Chart& chart, const Axis& y, const v1::Result& quantile, std::string_view colour,
                   std::string_view label) {
  const double height = std::lerp(y.low, y.high, 0.975);
  chart.line(std::array{Point{quantile.value(), y.low}, Point{quantile.value(), y.high}}, {colour, 1.5, true},
             label);
  chart.error_bars(std::array{Point{quantile.lower(), height}}, std::array{Point{quantile.upper(), height}},
                   {colour, 3});
}

// The bins have the first colour. Quantiles past the others are grey.
void draw_quantiles(Chart& chart, const Axis& x, const Axis& y, const v1::EstimateResponse& run,
                    const v1::Histogram& histogram) {
  constexpr int kNamed = kColours.size() - 1;
  for (int i = 0; i < histogram.marks_size(); ++i) {
    const v1::Result& quantile = client::marked_result(run, histogram.marks(i));
    if (i >= kNamed) {
      const int more = histogram.marks_size() - kNamed;
      draw_quantile(chart, y, quantile, "#888888", i == kNamed ? fmt::format("{} more", more) : "");
      continue;
    }
    const bool outside = quantile.value() < x.low || quantile.value() > x.high;
    draw_quantile(chart, y, quantile, kColours.at(i + 1),
                  client::mark_label(run, histogram.marks(i)) + (outside ? ", outside" : ""));
  }
}

void note_outside(Chart& chart, const v1::Result& share, std::string_view side) {
  if (share.value() != 0) chart.note(fmt::format("{:.2g} {} the range", share.value(), side));
}

}  // namespace

Chart histogram_chart(const v1::EstimateResponse& run, const v1::Histogram& histogram, std::size_t count,
                      const std::string& title) {
  Curve bins;
  for (int bin = 0; bin < client::bin_count(histogram); ++bin) {
    bins.add(middle_of(histogram, bin), run.results(client::bin_place(histogram, bin)));
  }
  const std::vector<Point> tops = skyline(histogram, bins);
  const Curve ground{.value = {tops.front(), tops.back()}};
  const Axis x = edge_axis(run, histogram);
  const Axis y = value_axis(client::bin_quantity(histogram), std::array{bins, ground});

  Chart chart = chart_among(count, title, histogram.name(), x, y);
  chart.band(ground.value, tops, kColours[0], "estimate");
  chart.line(tops, {kColours[0], 1});
  chart.error_bars(bins.lower, bins.upper, {"#222222", 1}, interval_label(run));
  draw_quantiles(chart, x, y, run, histogram);
  note_outside(chart, histogram.below(), "below");
  note_outside(chart, histogram.above(), "above");
  return chart;
}

Curve density_curve(const v1::EstimateResponse& run, const v1::Histogram& histogram) {
  Curve curve;
  for (int bin = 0; bin < client::bin_count(histogram); ++bin) {
    const double width = histogram.edges(bin + 1) - histogram.edges(bin);
    if (width > 0)
      curve.add(middle_of(histogram, bin), run.results(client::bin_place(histogram, bin)), width);
  }
  return curve;
}

}  // namespace mcpi::plot
