#include "client/plot/ranking_chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "client/plot/curve.h"
#include "client/plot/picture.h"

namespace mcpi::plot {
namespace {

constexpr std::size_t kMostRankedInputs = 15;  // Any more, and their names would touch in a small chart.
constexpr double kBarThickness = 0.36;         // Of an input's row.

using RankedInputs = std::span<const client::Ranking::Input>;

// One index of each input, with the index across. `shift` is from the middle of the input's row.
Curve index_bars(const v1::EstimateResponse& run, RankedInputs inputs, int client::Ranking::Input::* index,
                 const Axis& rows, double shift) {
  Curve bars;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const v1::Result& result = run.results(inputs[i].*index);
    if (std::isnan(result.value())) continue;
    const double y = rows.place_of_name(i) + shift;
    bars.value.push_back({result.value(), y});
    bars.lower.push_back({result.lower(), y});
    bars.upper.push_back({result.upper(), y});
  }
  return bars;
}

// An index lies from 0 to 1, so an interval that is far wider is cut off.
Axis share_axis(const Curve& first, const Curve& total) {
  std::vector<double> shares = {0};
  for (const std::vector<Point>* ends : {&first.lower, &first.upper, &total.lower, &total.upper}) {
    for (const Point& end : *ends) shares.push_back(std::clamp(end.x, -0.5, 1.5));
  }
  return axis_around("share of the variance", shares);
}

}  // namespace

Chart ranking_chart(const v1::EstimateResponse& run, const client::Ranking& ranking, std::size_t count,
                    const std::string& title) {
  const auto inputs = RankedInputs(ranking.inputs).first(std::min(ranking.inputs.size(), kMostRankedInputs));
  std::vector<std::string> names;
  for (const client::Ranking::Input& input : inputs) names.emplace_back(input.name);
  const Axis rows = axis_of_names(std::move(names));
  const Curve first = index_bars(run, inputs, &client::Ranking::Input::first, rows, kBarThickness / 2);
  const Curve total = index_bars(run, inputs, &client::Ranking::Input::total, rows, -kBarThickness / 2);

  Chart chart =
      chart_among(count, title, fmt::format("The inputs of {}", ranking.of), share_axis(first, total), rows);
  chart.bars(first.value, kBarThickness, kColours[5], "first-order index");
  chart.bars(total.value, kBarThickness, kColours[4], "total index");
  chart.error_bars(first.lower, first.upper, {"#222222", 1.5}, interval_label(run));
  chart.error_bars(total.lower, total.upper, {"#222222", 1.5});
  if (inputs.size() < ranking.inputs.size())
    chart.note(fmt::format("the top {} of {} inputs", inputs.size(), ranking.inputs.size()));
  return chart;
}

}  // namespace mcpi::plot
