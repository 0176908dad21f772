// A chart with axes and a legend, as self-contained SVG.
#pragma once

#include <span>
#include <string>
#include <string_view>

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
  void note(std::string_view text) { add_to_legend("", text); }

  std::string svg() const { return svg(title_, {this, 1}); }

  // Charts of one size in a grid, with one legend if theirs agree. If there are several, `title` goes above.
  static std::string svg(std::string_view title, std::span<const Chart> charts);

 private:
  double across(double x) const;
  double down(double y) const;
  std::string place(const Point& point) const;
  void mark_open_ends(std::span<const Point> ends, std::string_view colour);
  void add_to_legend(std::string_view swatch, std::string_view label);
  int left_margin() const;
  std::string frame() const;

  std::string title_;
  Axis x_, y_;
  int width_, height_;  // Of the area inside the axes.
  std::string marks_;
  std::string legend_;
  int legend_lines_ = 0;
  bool has_open_end_ = false;
};

}  // namespace mcpi::plot
