#include "client/plot/sweep_plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "client/histogram.h"
#include "client/plot/curve.h"
#include "client/plot/histogram_chart.h"
#include "client/plot/picture.h"
#include "client/sweep_series.h"

namespace mcpi::plot {
namespace {

using Entry = client::SweepSeries::Entry;

class SweepPicture {
 public:
  explicit SweepPicture(const std::vector<v1::SweepPoint>& points)
      : points_(points),
        series_(client::SweepSeries::of_results(points)),
        histograms_(client::SweepSeries::of_histograms(points)) {
    for (int i = 1; i < points.front().settings_size(); ++i) {
      if (count_values(i) > count_values(across_)) across_ = i;
    }
    std::map<std::string, std::size_t> places;
    for (const v1::SweepPoint& point : points) {
      const std::string others = client::format_point(point.settings(), across_name());
      const auto [place, is_new] = places.try_emplace(others.empty() ? "estimate" : others, labels_.size());
      if (is_new) labels_.push_back(place->first);
      curve_of_.push_back(place->second);
    }
  }

  Picture picture() const {
    const std::vector<client::ResultTable> subjects = shown_subjects();
    const std::string title = title_of(subjects);
    const std::size_t count = subjects.size() + histograms_.names.size();
    return picture_of(count, title, [&](std::size_t i) {
      if (i >= subjects.size()) return density_chart(i - subjects.size(), count, title);
      return subjects[i].cells.size() > 1 ? table_chart(subjects[i], count, title)
                                          : result_chart(subjects[i].cells[0].result, count, title);
    });
  }

 private:
  // A histogram counts as one result.
  std::string title_of(const std::vector<client::ResultTable>& subjects) const {
    std::size_t cells = 0;
    for (const client::ResultTable& subject : subjects) cells += subject.cells.size();
    const std::size_t histograms = histograms_.names.size();
    std::string what = fmt::format("{} results", series_.names.size() + histograms);
    if (subjects.size() + histograms == 1) what = subjects.empty() ? histograms_.names[0] : subjects[0].name;
    if (cells < series_.names.size()) what = fmt::format("{} of {}", cells + histograms, what);
    const bool curve_for_each_point = cells > subjects.size() || histograms > 0;
    return fmt::format("{} {} {}, seed {}", what, curve_for_each_point ? "by" : "against", across_name(),
                       run(0).seed());
  }

  // The tables with more cells than the sweep has points, and the other results that the terminal shows.
  std::vector<client::ResultTable> shown_subjects() const {
    std::set<int> in_terminal;
    for (const client::BriefLine& line : client::in_brief(series_.names)) {
      if (line.left_out == 0) in_terminal.insert(line.result);
    }
    std::vector<client::ResultTable> subjects = chart_subjects(series_.names, points_.size() + 1);
    std::erase_if(subjects, [&](const client::ResultTable& each) {
      return each.cells.size() == 1 && !in_terminal.contains(each.cells[0].result);
    });
    return subjects;
  }

  const v1::EstimateResponse& run(int point) const { return points_[point].estimate(); }
  const std::string& across_name() const { return points_.front().settings(across_).name(); }
  double x_of(const Entry& entry) const { return points_[entry.point].settings(across_).value(); }

  std::size_t count_values(int setting) const {
    std::set<double> values;
    for (const v1::SweepPoint& point : points_) values.insert(point.settings(setting).value());
    return values.size();
  }

  Chart result_chart(int result, std::size_t count, const std::string& title) const {
    std::vector<Entry> entries = series_.entries[result];
    std::ranges::sort(entries, {}, [this](const Entry& entry) { return x_of(entry); });
    std::vector<Curve> curves(labels_.size());
    for (const Entry& entry : entries) {
      curves[curve_of_[entry.point]].add(x_of(entry), run(entry.point).results(entry.result));
    }

    const std::string name(series_.names[result]);
    Chart chart =
        chart_among(count, title, name, place_axis(across_name(), curves), value_axis(name, curves));
    draw(chart, curves, labels_);
    return chart;
  }

  Chart table_chart(const client::ResultTable& table, std::size_t count, const std::string& title) const {
    std::vector<client::ResultTable> at_point(points_.size());
    for (const auto& cell : table.cells) {
      for (const Entry& entry : series_.entries[cell.result]) {
        at_point[entry.point].cells.push_back({entry.result, cell.indices});
      }
    }
    std::vector<Curve> curves;
    std::vector<std::string> labels;
    for (int point = 0; point < std::ssize(points_); ++point) {
      curves.push_back(table_curve(run(point), std::move(at_point[point])));
      labels.push_back(client::format_point(points_[point].settings()));
    }

    Chart chart = chart_among(count, title, table.name, place_axis(index_title(table), curves),
                              value_axis(table.name, curves));
    draw(chart, curves, labels);
    return chart;
  }

  Chart density_chart(std::size_t histogram, std::size_t count, const std::string& title) const {
    const std::vector<Entry>& entries = histograms_.entries[histogram];
    std::vector<Curve> curves;
    std::vector<std::string> labels;
    for (const auto [point, k] : entries) {
      curves.push_back(density_curve(run(point), run(point).histograms(k)));
      labels.push_back(client::format_point(points_[point].settings()));
    }

    const v1::Histogram& first = run(entries[0].point).histograms(entries[0].result);
    Chart chart = chart_among(count, title, first.name(), place_axis(first.variable(), curves),
                              value_axis(client::bin_quantity(first) + " density", curves));
    draw(chart, curves, labels);
    return chart;
  }

  void draw(Chart& chart, const std::vector<Curve>& curves, const std::vector<std::string>& labels) const {
    constexpr std::size_t kPens = 2 * kColours.size();  // Solid, and then dashed. Any more are grey.
    for (std::size_t i = 0; i < curves.size(); ++i) {
      const std::string band_label = i == 0 ? interval_label(run(0)) : "";
      if (i < kPens) {
        curves[i].draw(chart, {kColours.at(i % kColours.size()), 2, i >= kColours.size()}, labels[i],
                       band_label);
      } else {
        curves[i].draw(chart, {"#888888", 1}, i == kPens ? fmt::format("{} more", curves.size() - kPens) : "",
                       "");
      }
    }
  }

  const std::vector<v1::SweepPoint>& points_;
  client::SweepSeries series_;
  client::SweepSeries histograms_;
  int across_ = 0;                     // Which setting lies along the x axis.
  std::vector<std::string> labels_;    // Of a result's curves.
  std::vector<std::size_t> curve_of_;  // For each point.
};

}  // namespace

Picture sweep_picture(const std::vector<v1::SweepPoint>& points) { return SweepPicture(points).picture(); }

}  // namespace mcpi::plot
