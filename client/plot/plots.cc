#include "client/plot/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "client/histogram.h"
#include "client/plot/curve.h"
#include "client/plot/histogram_chart.h"
#include "client/plot/picture.h"
#include "client/plot/ranking_chart.h"
#include "client/result_tables.h"

namespace mcpi::plot {
namespace {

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

// A histogram counts as one result.
std::string subject(const v1::EstimateResponse& run) {
  int count = run.results_size();
  for (const v1::Histogram& histogram : run.histograms()) count -= client::bin_count(histogram) - 1;
  if (count > 1) return fmt::format("{} results", count);
  return run.histograms().empty() ? run.results(0).name() : run.histograms(0).name();
}

Chart convergence_chart(const v1::EstimateResponse& run, int k, std::size_t count, const std::string& title) {
  // Only the last few decades: on a scale that fits the earlier intervals, the final one would be a hairline.
  const double first_shown = static_cast<double>(run.samples()) / (run.has_replicates() ? 1e3 : 1e4);
  Curve curve;
  for (const auto& [samples, result] : steps_of(run, k, 1)) {
    if (samples >= first_shown) curve.add(samples, result);
  }
  const std::string& name = run.results(k).name();
  const Axis x = logarithmic_axis("samples", curve.value.front().x, curve.value.back().x);
  Chart chart = chart_among(count, title, name, x, value_axis(name, {&curve, 1}));
  chart.band(curve.lower, curve.upper, kColours[0], interval_label(run));
  chart.line(curve.value, {kColours[0]}, "estimate");
  chart.line(std::array{curve.lower.back(), curve.upper.back()}, {kColours[0]});
  chart.dots(std::array{curve.value.back()}, {kColours[0], 6});
  if (run.has_hits()) {
    chart.line(std::array{Point{x.low, std::numbers::pi}, Point{x.high, std::numbers::pi}}, kReferencePen,
               "true value");
  }
  return chart;
}

Chart table_chart(const v1::EstimateResponse& run, const client::ResultTable& table, std::size_t count,
                  const std::string& title) {
  const Curve curve = table_curve(run, table);
  Chart chart = chart_among(count, title, table.name, place_axis(index_title(table), {&curve, 1}),
                            value_axis(table.name, {&curve, 1}));
  curve.draw(chart, {kColours[0]}, "estimate", interval_label(run));
  return chart;
}

Chart comparison_chart(const std::vector<v1::EstimateResponse>& runs, int k, std::size_t count,
                       const std::string& title) {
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
  Chart chart = chart_among(count, title, first.results(k).name(), x,
                            logarithmic_axis(blank ? "no spread to draw" : "error", bottom.y, top.y));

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
  if (deviation > 0 && std::isfinite(deviation)) {
    plain = {{x.low, deviation / std::sqrt(x.low)}, {x.high, deviation / std::sqrt(x.high)}};
  }
  chart.line(plain, kReferencePen, "N^-1/2");
  return chart;
}

}  // namespace

Chart points_chart(const Scatter& scatter) {
  const std::size_t shown = scatter.hits.size() + scatter.others.size();
  const std::string title = fmt::format("{}{} {} points, seed {}", shown < scatter.total ? "The first " : "",
                                        fmt::group_digits(shown), scatter.sampler, scatter.seed);
  const bool plane = scatter.dimensions == 2;
  Chart chart(title, {plane ? "x" : "x1", 0, 1}, {plane ? "y" : "x2", 0, 1}, 520, 520);
  const double size = std::clamp(150 / std::sqrt(static_cast<double>(shown)), 1.5, 7.0);
  if (!plane) {
    chart.dots(scatter.others, {kColours[0], size}, fmt::format("2 of {} coordinates", scatter.dimensions));
    return chart;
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
  return chart;
}

Picture convergence_picture(const v1::EstimateResponse& run) {
  const std::string title = fmt::format("{} by {}, seed {}", subject(run), run.sampler(), run.seed());
  const std::vector<client::Ranking> rankings = client::rankings_of(run);
  const std::vector<client::ResultTable> subjects = chart_subjects(client::names_beside_rankings(run));
  const std::size_t count = rankings.size() + subjects.size() + run.histograms_size();
  return picture_of(count, title, [&](std::size_t i) {
    if (i < rankings.size()) return ranking_chart(run, rankings[i], count, title);
    i -= rankings.size();
    if (i >= subjects.size()) {
      return histogram_chart(run, run.histograms(static_cast<int>(i - subjects.size())), count, title);
    }
    const client::ResultTable& table = subjects[i];
    return table.cells.size() > 1 ? table_chart(run, table, count, title)
                                  : convergence_chart(run, table.cells.front().result, count, title);
  });
}

std::string comparison(const std::vector<v1::EstimateResponse>& runs) {
  const v1::EstimateResponse& first = runs.front();
  const std::string title = fmt::format("The error in {} by sampler, seed {}", subject(first), first.seed());
  std::vector<client::ResultTable> subjects = chart_subjects(client::result_names(first));
  for (const v1::Histogram& histogram : first.histograms())
    subjects.push_back(client::table_of_bins(histogram));
  const Picture picture = picture_of(subjects.size(), title, [&](std::size_t i) {
    const client::ResultTable& table = subjects[i];
    const int k = client::widest_cell(first, table);
    return comparison_chart(
        runs, k, subjects.size(),
        table.cells.size() == 1 ? title : fmt::format("{}: {}, the widest", title, first.results(k).name()));
  });
  return picture.svg();
}

}  // namespace mcpi::plot
