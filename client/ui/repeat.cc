#include "client/ui/repeat.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/report.h"
#include "client/ui/python.h"
#include "client/ui/shell.h"

namespace mcpi::ui {
namespace {

void drop_flag(std::string_view name, Job& job) {
  std::erase_if(job.flags, [&](const Flag& flag) { return flag.name == name; });
}

void set_flag(const std::string& name, const std::string& value, Job& job) {
  drop_flag(name, job);
  job.flags.push_back({name, value});
}

// A count and a tolerance end a run at the same sample every time. A clock and a person do not.
bool ended_by_chance(const v1::SweepPoint& point) {
  const v1::StopReason reason = point.estimate().stop_reason();
  return reason != v1::STOP_REASON_SAMPLES && reason != v1::STOP_REASON_TOLERANCE;
}

void fix_seed_and_device(const v1::EstimateResponse& run, Job& job) {
  job.request.set_seed(run.seed());
  set_flag("seed", fmt::to_string(run.seed()), job);
  job.request.set_device(run.device_kind());
  set_flag("device", cli::kind_name(run), job);
}

void fix_count(std::uint64_t samples, Job& job) {
  job.request.set_samples(samples);
  set_flag("samples", fmt::to_string(samples), job);
}

// On a busier machine, it would cut the run short.
void drop_time_limit(Job& job) {
  job.request.clear_time_limit_seconds();
  drop_flag("time", job);
}

}  // namespace

page::Exports how_to_repeat(Job job, const std::vector<v1::SweepPoint>& points,
                            const client::Options& where) {
  page::Exports exports;
  const v1::EstimateResponse& first = points.front().estimate();
  fix_seed_and_device(first, job);
  const bool by_chance = std::ranges::any_of(points, ended_by_chance);
  if (by_chance && job.is_sweep()) {
    exports.add_caveats(
        "Points that were cut short will end at other counts. Stop by samples to repeat them.");
  } else {
    if (by_chance) fix_count(first.samples(), job);
    if (job.request.has_samples()) drop_time_limit(job);
  }

  if (!job.request.model().data().empty()) {
    exports.add_caveats(
        "Run the command in the folder that has the data files. The Python has their values.");
  }
  const bool guarded =
      where.tls || !where.tls_ca.empty() || !where.client_cert.empty() || !where.token.empty();
  if (guarded && !where.server.empty()) {
    exports.add_caveats(
        "Credentials are left out. Give them in variables such as MCPI_TOKEN_FILE and MCPI_TLS_CA.");
  }
  exports.set_command(as_command(job, where.server));
  exports.set_python(as_python(job, where.server));
  return exports;
}

}  // namespace mcpi::ui
