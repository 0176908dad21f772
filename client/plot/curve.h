// What the charts of estimates share: their colours, and a curve with its band.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/plot/chart.h"
#include "client/result_tables.h"
#include "mcpi/v1/estimator.pb.h"

namespace mcpi::plot {

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
inline constexpr std::array<std::string_view, 6> kColours = {"#0072b2", "#d55e00", "#009e73",
                                                             "#cc79a7", "#e69f00", "#56b4e9"};

// Such as "95% interval".
std::string interval_label(const v1::EstimateResponse& run);

// A result's estimate and interval along an axis.
struct Curve {
  std::vector<Point> value;
  std::vector<Point> lower;
  std::vector<Point> upper;

  // From left to right. The result is divided by `unit`.
  void add(double x, const v1::Result& result, double unit = 1);

  // With a dot at each estimate, if they are few enough to tell apart.
  void draw(Chart& chart, const Pen& pen, std::string_view label, std::string_view band_label) const;
};

// A table's cells against their index or, for a matrix, row by row; and the title of that axis.
Curve table_curve(const v1::EstimateResponse& run, client::ResultTable table);
std::string index_title(const client::ResultTable& table);

// It has some length even if the values have no spread.
Axis axis_around(std::string title, std::vector<double> values);

// Axes that hold the curves, with every finite end of their intervals.
Axis place_axis(std::string title, std::span<const Curve> curves);
Axis value_axis(std::string title, std::span<const Curve> curves);

}  // namespace mcpi::plot
