#include "client/sweep_series.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "client/ranking.h"

namespace mcpi::client {
namespace {

ResultNames histogram_names(const v1::EstimateResponse& estimate) {
  ResultNames names;
  for (const v1::Histogram& histogram : estimate.histograms()) names.emplace_back(histogram.name());
  return names;
}

ResultNames ranked_names(const v1::EstimateResponse& estimate) {
  ResultNames names;
  for (const Ranking& ranking : rankings_of(estimate)) names.push_back(ranking.of);
  return names;
}

SweepSeries regroup(const std::vector<v1::SweepPoint>& points,
                    ResultNames (*names_in)(const v1::EstimateResponse&)) {
  SweepSeries series;
  std::unordered_map<std::string_view, std::size_t> places;
  for (int point = 0; point < std::ssize(points); ++point) {
    const ResultNames names = names_in(points[point].estimate());
    for (int k = 0; k < std::ssize(names); ++k) {
      if (names[k].empty()) continue;
      const auto [place, is_new] = places.try_emplace(names[k], series.names.size());
      if (is_new) {
        series.names.push_back(names[k]);
        series.entries.emplace_back();
      }
      series.entries[place->second].push_back({point, k});
    }
  }
  return series;
}

}  // namespace

SweepSeries SweepSeries::of_results(const std::vector<v1::SweepPoint>& points) {
  return regroup(points, result_names);
}

SweepSeries SweepSeries::of_histograms(const std::vector<v1::SweepPoint>& points) {
  return regroup(points, histogram_names);
}

SweepSeries SweepSeries::of_rankings(const std::vector<v1::SweepPoint>& points) {
  return regroup(points, ranked_names);
}

std::string format_point(const google::protobuf::RepeatedPtrField<v1::Setting>& point,
                         std::string_view left_out) {
  std::vector<std::string> words;
  for (const v1::Setting& setting : point) {
    if (setting.name() != left_out) words.push_back(fmt::format("{}={}", setting.name(), setting.value()));
  }
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace mcpi::client
