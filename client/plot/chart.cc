#include "client/plot/chart.h"

namespace mcpi::plot {

void Chart::line(std::span<const Point> points, const Pen& pen, std::string_view label) {
  add(Mark::Kind::kLine, pen, label, points);
}

void Chart::dots(std::span<const Point> points, const Pen& pen, std::string_view label) {
  add(Mark::Kind::kDots, pen, label, points);
}

void Chart::band(std::span<const Point> lower, std::span<const Point> upper, std::string_view colour,
                 std::string_view label) {
  add(Mark::Kind::kBand, {colour}, label, lower, upper);
}

void Chart::error_bars(std::span<const Point> lower, std::span<const Point> upper, const Pen& pen,
                       std::string_view label) {
  add(Mark::Kind::kErrorBars, pen, label, lower, upper);
}

void Chart::bars(std::span<const Point> ends, double thickness, std::string_view colour,
                 std::string_view label) {
  add(Mark::Kind::kBars, {colour, thickness}, label, ends);
}

void Chart::add(Mark::Kind kind, const Pen& pen, std::string_view label, std::span<const Point> points,
                std::span<const Point> upper) {
  marks_.push_back(
      {kind, pen, std::string(label), {points.begin(), points.end()}, {upper.begin(), upper.end()}});
}

}  // namespace mcpi::plot
