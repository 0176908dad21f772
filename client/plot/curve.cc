#include "client/plot/curve.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace mcpi::plot {
namespace {

constexpr std::size_t kMostDots = 60;

}  // namespace

std::string interval_label(const v1::EstimateResponse& run) {
  return fmt::format("{:.12g}% {}interval", 100 * run.confidence(), run.anytime() ? "anytime " : "");
}

void Curve::add(double x, const v1::Result& result, double unit) {
  value.push_back({x, result.value() / unit});
  lower.push_back({x, result.lower() / unit});
  upper.push_back({x, result.upper() / unit});
}

void Curve::draw(Chart& chart, const Pen& pen, std::string_view label, std::string_view band_label) const {
  chart.band(lower, upper, pen.colour, band_label);
  chart.line(value, pen, label);
  if (value.size() == 1) chart.line(std::array{lower[0], upper[0]}, pen);
  if (value.size() <= kMostDots) chart.dots(value, {pen.colour, 5});
}

Curve table_curve(const v1::EstimateResponse& run, client::ResultTable table) {
  std::ranges::sort(table.cells, {}, &client::ResultTable::Cell::indices);
  Curve curve;
  for (int place = 1; const auto& cell : table.cells) {
    curve.add(cell.indices.size() > 1 ? place++ : cell.indices.front(), run.results(cell.result));
  }
  return curve;
}

std::string index_title(const client::ResultTable& table) {
  return table.cells.front().indices.size() > 1 ? "cell, row by row" : "index";
}

Axis axis_around(std::string title, std::vector<double> values) {
  if (values.empty()) values = {0};
  const auto [least, most] = std::ranges::minmax(values);
  double margin = std::max((most - least) / 20, std::abs(most) * 1e-13);
  if (least == most) margin = most == 0 ? 1 : std::abs(most) / 10;
  margin = std::max(margin, 100 * std::numeric_limits<double>::min());
  return {std::move(title), least - margin, most + margin};
}

Axis place_axis(std::string title, std::span<const Curve> curves) {
  std::vector<double> places;
  for (const Curve& curve : curves) {
    for (const Point& point : curve.value) places.push_back(point.x);
  }
  return axis_around(std::move(title), places);
}

Axis value_axis(std::string title, std::span<const Curve> curves) {
  std::vector<double> values;
  for (const Curve& curve : curves) {
    for (const std::vector<Point>* points : {&curve.value, &curve.lower, &curve.upper}) {
      for (const Point& point : *points) {
        if (std::isfinite(point.y)) values.push_back(point.y);
      }
    }
  }
  return axis_around(std::move(title), values);
}

}  // namespace mcpi::plot
