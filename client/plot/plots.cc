#include "client/plot/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace mcpi::plot {
namespace {

// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
constexpr std::array<std::string_view, 6> kColours = {"#0072b2", "#d55e00", "#009e73",
                                                      "#cc79a7", "#e69f00", "#56b4e9"};
constexpr Pen kReferencePen{"#222222", 1.25, true};

struct Step {
  double samples;
  v1::Result result;
};

// A result's history and then its estimate, with the count growing at least `spacing` times a step.
std::vector<Step> steps_of(const v1::EstimateResponse& run, int result, double spacing) {
  std::vector<Step> steps;
  for (const v1::Milestone& milestone : run.history()) {
    const auto samples = static_cast<double>(milestone.samples());
    const bool spaced = steps.empty() || samples >= steps.back().samples * spacing;
    if (spaced && milestone.samples() < run.samples()) steps.push_back({samples, milestone.results(result)});
  }
  steps.push_back({static_cast<double>(run.samples()), run.results(result)});
  return steps;
}

// Those of the values that a logarithmic axis can show.
template <class Value>
std::vector<Point> positive_trace(const std::vector<Step>& steps, Value value) {
  std::vector<Point> points;
  for (const Step& step : steps) {
    const double y = value(step.result);
    if (y > 0 && std::isfinite(y)) points.push_back({step.samples, y});
  }
  return points;
}

std::string percent(const v1::EstimateResponse& run) {
  return fmt::format("{:.12g}%", 100 * run.confidence());
}

std::string subject(const v1::EstimateResponse& run) {
  return run.results_size() == 1 ? run.results(0).name() : fmt::format("{} results", run.results_size());
}

// A result's chart is the whole picture, or a smaller one among others, under its own name.
Chart chart_for(const v1::EstimateResponse& run, int result, const std::string& title, Axis x, Axis y) {
  if (run.results_size() == 1) return {title, std::move(x), std::move(y), 620, 410};
  return {run.results(result).name(), std::move(x), std::move(y), 340, 240};
}

// An axis that holds every finite end of the intervals, and has some height even if they have none.
Axis value_axis(const std::vector<Step>& steps) {
  const v1::Result& last = steps.back().result;
  double least = last.value();
  double most = last.value();
  for (const Step& step : steps) {
    if (std::isfinite(step.result.lower())) least = std::min(least, step.result.lower());
    if (std::isfinite(step.result.upper())) most = std::max(most, step.result.upper());
  }
  double margin = std::max((most - least) / 20, std::abs(most) * 1e-13);
  if (least == most) margin = most == 0 ? 1 : std::abs(most) / 10;
  margin = std::max(margin, 100 * std::numeric_limits<double>::min());
  return {last.name(), least - margin, most + margin};
}

Chart convergence_chart(const v1::EstimateResponse& run, int k, const std::string& title) {
  // Only the last few decades: on a scale that fits the earlier intervals, the final one would be a hairline.
  std::vector<Step> steps = steps_of(run, k, 1);
  const double first_shown = steps.back().samples / (run.has_replicates() ? 1e3 : 1e4);
  std::erase_if(steps, [&](const Step& step) { return step.samples < first_shown; });

  std::vector<Point> value;
  std::vector<Point> lower;
  std::vector<Point> upper;
  for (const auto& [samples, result] : steps) {
    value.push_back({samples, result.value()});
    lower.push_back({samples, result.lower()});
    upper.push_back({samples, result.upper()});
  }
  const Axis x = logarithmic_axis("samples", value.front().x, value.back().x);
  Chart chart = chart_for(run, k, title, x, value_axis(steps));
  chart.band(lower, upper, kColours[0], percent(run) + (run.anytime() ? " anytime interval" : " interval"));
  chart.line(value, {kColours[0]}, "estimate");
  chart.line(std::array{lower.back(), upper.back()}, {kColours[0]});
  chart.dots(std::array{value.back()}, {kColours[0], 6});
  if (run.has_hits()) {
    chart.line(std::array{Point{x.low, std::numbers::pi}, Point{x.high, std::numbers::pi}}, kReferencePen,
               "true value");
  }
  return chart;
}

Chart comparison_chart(const std::vector<v1::EstimateResponse>& runs, int k, const std::string& title) {
  const v1::EstimateResponse& first = runs.front();
  const bool pi = first.has_hits();
  std::vector<std::vector<Point>> bounds;
  std::vector<std::vector<Point>> errors;
  std::vector<Point> all;
  for (const v1::EstimateResponse& run : runs) {
    const std::vector<Step> steps = steps_of(run, k, 2);
    bounds.push_back(positive_trace(steps, [](const v1::Result& r) { return (r.upper() - r.lower()) / 2; }));
    errors.push_back(positive_trace(
        steps, [&](const v1::Result& r) { return pi ? std::abs(r.value() - std::numbers::pi) : 0; }));
    all.insert(all.end(), bounds.back().begin(), bounds.back().end());
    all.insert(all.end(), errors.back().begin(), errors.back().end());
  }
  const bool blank = all.empty();
  if (blank) all.push_back({static_cast<double>(first.samples()), 1});
  const auto [left, right] = std::ranges::minmax(all, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(all, {}, &Point::y);
  const Axis x = logarithmic_axis("samples, N", left.x, right.x);
  Chart chart =
      chart_for(first, k, title, x, logarithmic_axis(blank ? "no spread to draw" : "error", bottom.y, top.y));

  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::string_view colour = kColours.at(i % kColours.size());
    chart.line(bounds[i], {colour}, runs[i].sampler());
    chart.dots(errors[i], {colour, 5});
    if (bounds[i].size() == 1) chart.dots(bounds[i], {colour, 3});
  }
  chart.line({}, {"#888888"}, percent(first) + " bound");
  if (pi) chart.dots({}, {"#888888"}, "true error");

  // Plain sampling's standard error, through the first run's last estimate.
  const double deviation =
      first.results(k).standard_error() * std::sqrt(static_cast<double>(first.samples()));
  std::vector<Point> plain;
  if (deviation > 0) plain = {{x.low, deviation / std::sqrt(x.low)}, {x.high, deviation / std::sqrt(x.high)}};
  chart.line(plain, kReferencePen, "N^-1/2");
  return chart;
}

}  // namespace

std::string points(const Scatter& scatter) {
  const std::size_t shown = scatter.hits.size() + scatter.others.size();
  const std::string title = fmt::format("{}{} {} points, seed {}", shown < scatter.total ? "The first " : "",
                                        fmt::group_digits(shown), scatter.sampler, scatter.seed);
  const bool plane = scatter.dimensions == 2;
  Chart chart(title, {plane ? "x" : "x1", 0, 1}, {plane ? "y" : "x2", 0, 1}, 520, 520);
  const double size = std::clamp(150 / std::sqrt(static_cast<double>(shown)), 1.5, 7.0);
  if (!plane) {
    chart.dots(scatter.others, {kColours[0], size}, fmt::format("2 of {} coordinates", scatter.dimensions));
    return chart.svg();
  }

  chart.dots(scatter.hits, {kColours[0], size},
             fmt::format("hits: {}", fmt::group_digits(scatter.hits.size())));
  chart.dots(scatter.others, {kColours[1], size},
             fmt::format("misses: {}", fmt::group_digits(scatter.others.size())));
  std::vector<Point> arc;
  for (int degrees = 0; degrees <= 90; ++degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    arc.push_back({std::cos(angle), std::sin(angle)});
  }
  chart.line(arc, {kReferencePen.colour, 1.5}, "the unit circle");
  return chart.svg();
}

std::string convergence(const v1::EstimateResponse& run) {
  const std::string title = fmt::format("{} by {}, seed {}", subject(run), run.sampler(), run.seed());
  std::vector<Chart> charts;
  charts.reserve(run.results_size());
  for (int k = 0; k < run.results_size(); ++k) charts.push_back(convergence_chart(run, k, title));
  return Chart::svg(title, charts);
}

std::string comparison(const std::vector<v1::EstimateResponse>& runs) {
  const v1::EstimateResponse& first = runs.front();
  const std::string title = fmt::format("The error in {} by sampler, seed {}", subject(first), first.seed());
  std::vector<Chart> charts;
  charts.reserve(first.results_size());
  for (int k = 0; k < first.results_size(); ++k) charts.push_back(comparison_chart(runs, k, title));
  return Chart::svg(title, charts);
}

}  // namespace mcpi::plot
