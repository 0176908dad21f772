// One axis of a chart: its range and its ticks.
#pragma once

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

  // From 0 at `low` to 1 at `high`.
  double share(double value) const;

  // At most about ten, at round values.
  std::vector<Tick> ticks() const;
};

// The whole powers of ten that span two positive values.
Axis logarithmic_axis(std::string title, double least, double most);

}  // namespace mcpi::plot
