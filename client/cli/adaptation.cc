#include "client/cli/adaptation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "client/cli/numbers.h"
#include "client/cli/terminal.h"

namespace mcpi::cli {
namespace {

constexpr std::string_view kUnchanged = "no change did better than the model as it is";

constexpr std::array kCurableWarnings = {v1::WARNING_CODE_FEW_HITS, v1::WARNING_CODE_NO_HITS,
                                         v1::WARNING_CODE_HEAVY_TAIL, v1::WARNING_CODE_UNEVEN_WEIGHTS};

std::string format_gain(double gain) {
  if (gain < 10) return fmt::format("{:.1f}", gain);
  return gain < 1e6 ? format_count(std::llround(gain)) : fmt::format("{:.1e}", gain);
}

// A clause to follow the changes, or nothing.
std::string format_gains(const std::vector<double>& gains) {
  if (gains.empty()) return "";
  const std::string least = format_gain(std::ranges::min(gains));
  const std::string most = format_gain(std::ranges::max(gains));
  return fmt::format("; {} times less error in the pilot's trial",
                     least == most ? most : least + " to " + most);
}

bool may_gain_by_adapting(const v1::EstimateResponse* run) {
  if (run->stop_reason() == v1::STOP_REASON_CANCELLED) return false;
  if (std::ranges::count(run->warnings(), v1::WARNING_CODE_NO_DERIVATIVE, &v1::Warning::code) > 0)
    return false;
  const auto is_curable = [](const v1::Warning& warning) {
    return std::ranges::count(kCurableWarnings, warning.code()) > 0;
  };
  return (run->has_tolerance_met() && !run->tolerance_met()) ||
         std::ranges::any_of(run->warnings(), is_curable);
}

}  // namespace

std::string format_adaptation(const v1::Adaptation& adaptation) {
  if (adaptation.description().empty()) return std::string(kUnchanged);
  return adaptation.description() + (adaptation.has_gain() ? format_gains({adaptation.gain()}) : "");
}

std::string format_pilot_cost(const v1::Pilot& pilot) {
  return format_count(pilot.samples()) + " samples" +
         (pilot.seconds() > 0 ? " in " + format_time(pilot.seconds()) : "");
}

std::vector<Row> notes_on_adaptations(const RunList& runs) {
  if (std::ranges::none_of(runs, &v1::EstimateResponse::has_adaptation)) return {};
  std::vector<std::string> changes;
  std::vector<double> gains;
  std::size_t changed = 0;
  v1::Pilot total;
  for (const v1::EstimateResponse* run : runs) {
    const v1::Adaptation& adaptation = run->adaptation();
    for (const std::string& change : adaptation.changes()) {
      if (std::ranges::count(changes, change) == 0) changes.push_back(change);
    }
    if (!adaptation.changes().empty()) ++changed;
    if (adaptation.has_gain()) gains.push_back(adaptation.gain());
    total.set_samples(total.samples() + run->pilot().samples());
    total.set_seconds(total.seconds() + run->pilot().seconds());
  }
  const std::string learned =
      fmt::format("{} of {} runs, by {}{}", format_count(changed), format_count(runs.size()),
                  fmt::join(changes, ", "), format_gains(gains));
  return {{"adapted", changed > 0 ? learned : std::string(kUnchanged)},
          {"pilots", format_pilot_cost(total) + ", in all"}};
}

bool should_try_adapting(const v1::EstimateRequest& request, const RunList& runs) {
  return request.has_model() && !request.adapt() && std::ranges::any_of(runs, may_gain_by_adapting);
}

void suggest_adapting(const v1::EstimateRequest& request, const RunList& runs) {
  if (should_try_adapting(request, runs)) tell(kTryAdapting);
}

}  // namespace mcpi::cli
