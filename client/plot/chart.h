// A chart: its axes and its marks. svg.cc draws it for a file, and the page of `mcpi-client ui` for itself.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/plot/axis.h"

namespace mcpi::plot {

struct Point {
  double x;
  double y;
};

struct Pen {
  std::string_view colour;
  double width = 2;  // Of a line, or of a dot.
  bool dashed = false;
};

struct Mark {
  enum class Kind : std::uint8_t { kLine, kDots, kBand, kErrorBars, kBars, kNote };

  Kind kind;
  Pen pen;  // Its width is the thickness of bars.
  std::string label;
  std::vector<Point> points;  // Or the lower ends, if there are upper ones.
  std::vector<Point> upper;
};

// Marks are drawn in order and clipped to the axes. One with a label gets a line in the legend. Titles and
// labels are plain text. An infinite end of a band or an error bar gets an arrow at the chart's edge.
class Chart {
 public:
  Chart(std::string title, Axis x, Axis y, int width, int height)
      : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)), width_(width), height_(height) {}

  void line(std::span<const Point> points, const Pen& pen, std::string_view label = "");
  void dots(std::span<const Point> points, const Pen& pen, std::string_view label = "");
  void band(std::span<const Point> lower, std::span<const Point> upper, std::string_view colour,
            std::string_view label);
  void error_bars(std::span<const Point> lower, std::span<const Point> upper, const Pen& pen,
                  std::string_view label = "");

  // Level bars from x = 0 to each of `ends`. Their thickness is in the units of y.
  void bars(std::span<const Point> ends, double thickness, std::string_view colour, std::string_view label);

  // A line of the legend that stands for no mark.
  void note(std::string_view text) { add(Mark::Kind::kNote, {}, text, {}); }

  const std::string& title() const { return title_; }
  const Axis& x() const { return x_; }
  const Axis& y() const { return y_; }
  int width() const { return width_; }
  int height() const { return height_; }
  const std::vector<Mark>& marks() const { return marks_; }

  std::string svg() const { return svg(title_, {this, 1}); }

  // Charts of one size in a grid, with one legend if theirs agree. If there are several, `title` goes above.
  static std::string svg(std::string_view title, std::span<const Chart> charts);

 private:
  void add(Mark::Kind kind, const Pen& pen, std::string_view label, std::span<const Point> points,
           std::span<const Point> upper = {});

  std::string title_;
  Axis x_, y_;
  int width_, height_;  // Of the area inside the axes.
  std::vector<Mark> marks_;
};

struct Picture {
  std::string title;
  std::vector<Chart> charts;

  std::string svg() const { return Chart::svg(title, charts); }
};

}  // namespace mcpi::plot
