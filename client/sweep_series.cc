#include "client/sweep_series.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

namespace mcpi::client {

SweepSeries::SweepSeries(const std::vector<v1::SweepPoint>& points) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (int point = 0; point < std::ssize(points); ++point) {
    for (int result = 0; const std::string_view name : result_names(points[point].estimate())) {
      const auto [place, is_new] = places.try_emplace(name, names.size());
      if (is_new) {
        names.push_back(name);
        entries.emplace_back();
      }
      entries[place->second].push_back({point, result++});
    }
  }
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
