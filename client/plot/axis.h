// One axis of a chart: its range and its ticks.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace mcpi::plot {

struct Tick {
  double at;
  std::string label;  // SVG markup.
};

struct Axis {
  std::string title;
  double low;  // Below `high`, and above zero if the axis is logarithmic.
  double high;
  bool logarithmic = false;
  std::vector<std::string> names;  // If it has any, they stand in place of ticks. They are plain text.

  double place_of_name(std::size_t i) const { return high - 0.5 - static_cast<double>(i); }

  // From 0 at `low` to 1 at `high`.
  double share(double value) const;

  // At most about ten, at round values.
  std::vector<Tick> ticks() const;
};

// An upright axis with a row of one unit for each name, from the top down. There must be one.
Axis axis_of_names(std::vector<std::string> names);

// The whole powers of ten that span two positive values.
Axis logarithmic_axis(std::string title, double least, double most);

}  // namespace mcpi::plot
