#include "client/plot/sweep_plot.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "client/plot/curve.h"
#include "client/sweep_series.h"

namespace mcpi::plot {
namespace {

using Entry = client::SweepSeries::Entry;

class SweepPicture {
 public:
  explicit SweepPicture(const std::vector<v1::SweepPoint>& points) : points_(points), series_(points) {
    for (int i = 1; i < points.front().settings_size(); ++i) {
      if (count_values(i) > count_values(across_)) across_ = i;
    }
    std::map<std::string, std::size_t> places;
    for (const v1::SweepPoint& point : points) {
      const auto [place, is_new] = places.try_emplace(label_of(point), labels_.size());
      if (is_new) labels_.push_back(place->first);
      curve_of_.push_back(place->second);
    }
  }

  std::string svg() const {
    std::vector<client::BriefLine> shown = client::in_brief(series_.names);
    std::erase_if(shown, [](const client::BriefLine& line) { return line.left_out > 0; });
    const std::size_t results = series_.names.size();
    std::string subject = results == 1 ? std::string(series_.names[0]) : fmt::format("{} results", results);
    if (shown.size() < results) subject = fmt::format("{} of {}", shown.size(), subject);
    const std::string title = fmt::format("{} against {}, seed {}", subject, across_name(), run(0).seed());

    std::vector<Chart> charts;
    for (std::size_t i = 0; i < std::min(shown.size(), kMostCharts); ++i) {
      charts.push_back(chart_of(shown[i].result, shown.size(), title));
    }
    return Chart::svg(title_for(shown.size(), title), charts);
  }

 private:
  const v1::EstimateResponse& run(int point) const { return points_[point].estimate(); }
  const std::string& across_name() const { return points_.front().settings(across_).name(); }
  double x_of(const Entry& entry) const { return points_[entry.point].settings(across_).value(); }

  std::size_t count_values(int setting) const {
    std::set<double> values;
    for (const v1::SweepPoint& point : points_) values.insert(point.settings(setting).value());
    return values.size();
  }

  std::string label_of(const v1::SweepPoint& point) const {
    std::vector<std::string> others;
    for (const v1::Setting& setting : point.settings()) {
      if (setting.name() != across_name())
        others.push_back(fmt::format("{}={}", setting.name(), setting.value()));
    }
    return others.empty() ? "estimate" : fmt::to_string(fmt::join(others, " "));
  }

  Chart chart_of(int result, std::size_t count, const std::string& title) const {
    std::vector<Entry> entries = series_.entries[result];
    std::ranges::sort(entries, {}, [this](const Entry& entry) { return x_of(entry); });
    std::vector<Curve> curves(labels_.size());
    for (const Entry& entry : entries) {
      curves[curve_of_[entry.point]].add(x_of(entry), run(entry.point).results(entry.result));
    }

    const std::string name(series_.names[result]);
    Chart chart =
        chart_among(count, title, name, place_axis(across_name(), curves), value_axis(name, curves));
    constexpr std::size_t kPens = 2 * kColours.size();  // Solid, and then dashed. Any more are grey.
    for (std::size_t i = 0; i < curves.size(); ++i) {
      const std::string band_label = i == 0 ? interval_label(run(0)) : "";
      if (i < kPens) {
        curves[i].draw(chart, {kColours.at(i % kColours.size()), 2, i >= kColours.size()}, labels_[i],
                       band_label);
      } else {
        curves[i].draw(chart, {"#888888", 1}, i == kPens ? fmt::format("{} more", curves.size() - kPens) : "",
                       "");
      }
    }
    return chart;
  }

  const std::vector<v1::SweepPoint>& points_;
  client::SweepSeries series_;
  int across_ = 0;                     // Which setting lies along the x axis.
  std::vector<std::string> labels_;    // Of the curves.
  std::vector<std::size_t> curve_of_;  // For each point.
};

}  // namespace

std::string sweep(const std::vector<v1::SweepPoint>& points) { return SweepPicture(points).svg(); }

}  // namespace mcpi::plot
