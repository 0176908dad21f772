#include <map>
#include <tuple>

#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

Program merged_by(bool by_name, const Program& program) {
  const auto place_of = [by_name](const Result& result) {
    return std::tuple(result.value, result.table, result.cell, by_name ? result.name : "");
  };
  std::map<std::tuple<Register, int, int, std::string>, int> first_at;
  Program merged = program;
  merged.results.clear();
  std::vector<int> numbers(program.results.size());
  for (const bool shown : {true, false}) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Result& result = program.results[i];
      if (result.shown != shown) continue;
      const auto next = static_cast<int>(merged.results.size());
      const auto [entry, is_first] = first_at.try_emplace(place_of(result), next);
      const bool stays = shown || is_first || std::cmp_equal(i, program.log_weight);
      numbers[i] = stays ? next : entry->second;
      if (stays) merged.results.push_back(result);
    }
  }

  const auto renumber = [&](int& result) { result = result < 0 ? result : numbers[result]; };
  for (Report& report : merged.reports) {
    for (Statistic& statistic : report.statistics) {
      renumber(statistic.x);
      renumber(statistic.y);
    }
  }
  for (Histogram& histogram : merged.histograms) {
    renumber(histogram.x);
    renumber(histogram.integrand);
  }
  renumber(merged.log_weight);
  return merged;
}

}  // namespace

Program merge_arguments(const Program& program, Workspace& /*workspace*/) {
  return merged_by(false, program);
}
Program merge_namesakes(const Program& program, Workspace& /*workspace*/) { return merged_by(true, program); }

}  // namespace mcpi::model
