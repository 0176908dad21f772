#include "client/plot/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mcpi::plot {
namespace {

std::vector<Tick> decade_ticks(double low, double high) {
  const auto first = static_cast<int>(std::lround(std::log10(low)));
  const auto last = static_cast<int>(std::lround(std::log10(high)));
  std::vector<Tick> ticks;
  for (int power = first; power <= last; power += 1 + (last - first) / 12) {
    ticks.push_back(
        {std::pow(10.0, power), fmt::format(R"(10<tspan dy="-6" font-size="10">{}</tspan>)", power)});
  }
  return ticks;
}

std::vector<Tick> even_ticks(double low, double high) {
  const double rough = (high - low) / 8;
  const double place = std::floor(std::log10(rough));
  double step = std::pow(10.0, place);
  for (const double factor : {2.0, 2.5, 2.0}) {  // To 2, 5 and then 10 times the power of ten.
    if (step < rough) step *= factor;
  }
  const int decimals = static_cast<int>(-std::floor(std::log10(step * 1.01)));
  const int leading = static_cast<int>(std::floor(std::log10(std::max(std::abs(low), std::abs(high)))));

  std::vector<Tick> ticks;
  for (int i = 0; i <= 10; ++i) {
    const double at = (std::ceil(low / step) + i) * step;
    if (at > high + step * 1e-6) break;
    ticks.push_back({at, std::abs(leading) < 6
                             ? fmt::format("{:.{}f}", at, std::max(decimals, 0))
                             : fmt::format("{:.{}e}", at, std::max(leading + decimals, 0))});
  }
  return ticks;
}

}  // namespace

double Axis::share(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<Tick> Axis::ticks() const {
  if (!names.empty()) return {};
  return logarithmic ? decade_ticks(low, high) : even_ticks(low, high);
}

Axis axis_of_names(std::vector<std::string> names) {
  const auto rows = static_cast<double>(names.size());
  return {.low = 0, .high = rows, .names = std::move(names)};
}

Axis logarithmic_axis(std::string title, double least, double most) {
  const double first = std::floor(std::log10(least));
  const double last = std::max(first + 1, std::ceil(std::log10(most)));
  return {std::move(title), std::pow(10.0, first), std::pow(10.0, last), true};
}

}  // namespace mcpi::plot
