#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <optional>
#include <set>

#include "client/cli/commands.h"
#include "client/cli/numbers.h"
#include "client/cli/output_file.h"
#include "client/cli/report.h"
#include "client/cli/table.h"
#include "client/cli/terminal.h"
#include "client/plot/plots.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

using Estimates = std::vector<v1::EstimateResponse>;

constexpr std::uint64_t kComparedSamples = 1 << 30;  // No sampler needs to round it.
constexpr double kComparedTolerance = 1e-6;

std::vector<v1::DeviceKind> compared_devices(DeviceChoice choice, const v1::DescribeResponse& server) {
  if (choice != DeviceChoice::kAll) return {device_kind(choice)};
  std::set<v1::DeviceKind> kinds;
  for (const v1::Device& device : server.devices()) kinds.insert(device.kind());
  if (!kinds.contains(v1::DEVICE_KIND_GPU)) tell("there is no GPU to compare: " + server.gpu_note());
  return {kinds.begin(), kinds.end()};
}

// One request for each sampler and device, with one seed. Each is tried on a single sample first, so that bad
// input is refused before any real work, and no timing includes a cold start.
std::vector<v1::EstimateRequest> plan_comparison(const CommandLine& line, const client::Client& client) {
  v1::EstimateRequest common = line.estimate;
  if (!common.has_samples() && !common.has_time_limit_seconds()) common.set_samples(kComparedSamples);
  if (!common.has_forecast_tolerance()) common.set_forecast_tolerance(kComparedTolerance);

  const v1::DescribeResponse server = client.describe();
  const std::vector<v1::DeviceKind> devices = compared_devices(line.device, server);
  std::vector<v1::EstimateRequest> requests;
  for (const v1::Sampler& sampler : server.samplers()) {
    for (const v1::DeviceKind device : devices) {
      v1::EstimateRequest request = common;
      request.set_sampler(sampler.name());
      request.set_device(device);
      if (!sampler.quasi_random()) request.clear_replicates();
      if (sampler.name() != "lattice") request.clear_generating_vector();

      v1::EstimateRequest trial = request;
      trial.set_samples(1);
      common.set_seed(client.estimate(trial).seed());
      request.set_seed(common.seed());
      requests.push_back(request);
    }
  }
  return requests;
}

std::string format_comparison(const Estimates& runs, double tolerance) {
  const auto kind_name = [](const auto& run) {
    return run.device_kind() == v1::DEVICE_KIND_GPU ? "gpu" : "cpu";
  };
  std::vector<Row> table = {{"sampler", "device", "samples", "estimate", "bound", "true error", "time",
                             "samples/s", fmt::format("time to {:g}", tolerance)}};
  std::vector<Row> notes = {{"seed", fmt::to_string(runs.front().seed())},
                            {"bound", fmt::format("{:.12g}% confidence", 100 * runs.front().confidence())}};
  const auto note = [&](const Row& row) {
    if (std::ranges::find(notes, row) == notes.end()) notes.push_back(row);
  };
  for (const v1::EstimateResponse& run : runs) {
    const v1::Result& result = run.results(0);
    table.push_back(
        {run.sampler(), kind_name(run), format_count(run.samples()),
         format_value(result.value(), half_width(result)), fmt::format("{:.1e}", half_width(result)),
         fmt::format("{:.1e}", result.value() - std::numbers::pi), format_time(run.elapsed_seconds()),
         format_scaled(run.samples_per_second()), format_time(run.forecast_seconds())});
    note({kind_name(run), run.device()});
  }
  for (const v1::EstimateResponse& run : runs) {
    for (const v1::Warning& warning : run.warnings())
      note({"warning", run.sampler() + ": " + warning.message()});
    if (run.stop_reason() == v1::STOP_REASON_SERVER_CAP) {
      note({"warning", run.sampler() + ": the server's cap ended the run early"});
    }
  }
  return format_table(table, 2) + "\n" + format_table(notes, 2);
}

v1::EstimateResponse run_with_progress(const client::Client& client, const v1::EstimateRequest& request,
                                       const std::stop_token& stop) {
  const auto on_update = [&](const v1::EstimateResponse& update) {
    check_for_reader();
    show_live(request.sampler() + " " + format_progress(update));
  };
  v1::EstimateResponse last = client.estimate(request, on_update, stop);
  if (last.stop_reason() == v1::STOP_REASON_CANCELLED) {
    throw client::Error(client::Error::Kind::kInterrupted, "interrupted");
  }
  return last;
}

// A history takes many small slices, which would spoil the timings. So each sampler's longest run is
// repeated.
Estimates record_histories(const client::Client& client, const std::vector<v1::EstimateRequest>& requests,
                           const Estimates& runs, const std::stop_token& stop) {
  Estimates histories;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    // A sampler's devices come together, with the fastest last.
    if (i + 1 < runs.size() && runs[i + 1].sampler() == runs[i].sampler()) continue;
    v1::EstimateRequest request = requests[i];
    request.set_samples(runs[i].samples());
    request.clear_time_limit_seconds();
    request.set_history(true);
    histories.push_back(run_with_progress(client, request, stop));
  }
  erase_live();
  return histories;
}

}  // namespace

int run_compare(const CommandLine& line, const std::stop_token& stop) {
  std::optional<OutputFile> plot_file;
  if (!line.plot.empty()) plot_file.emplace(line.plot);
  const client::Client client(line.connection);
  const std::vector<v1::EstimateRequest> requests = plan_comparison(line, client);

  Estimates runs;
  const auto print_table = [&] {
    if (!line.json && !runs.empty()) print(format_comparison(runs, requests.front().forecast_tolerance()));
  };
  try {
    for (const v1::EstimateRequest& request : requests) {
      runs.push_back(run_with_progress(client, request, stop));
      if (line.json) print(proto::to_json(runs.back()) + "\n");
    }
  } catch (const client::Error&) {
    print_table();
    throw;
  }
  print_table();
  if (plot_file) plot_file->write(plot::comparison(record_histories(client, requests, runs, stop)));
  return kExitDone;
}

}  // namespace mcpi::cli
