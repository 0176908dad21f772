#include <fmt/format.h>

#include <bit>
#include <optional>
#include <set>

#include "client/cli/adaptation.h"
#include "client/cli/commands.h"
#include "client/cli/comparison_table.h"
#include "client/cli/numbers.h"
#include "client/cli/output_file.h"
#include "client/cli/report.h"
#include "client/cli/result_csv.h"
#include "client/cli/terminal.h"
#include "client/plot/plots.h"
#include "proto/text.h"

namespace mcpi::cli {
namespace {

using Estimates = std::vector<v1::EstimateResponse>;

// No sampler needs to round these counts.
constexpr std::uint64_t kComparedSamples = 1 << 30;
constexpr std::uint64_t kComparedModelSamples = 1 << 20;

constexpr double kComparedTolerance = 1e-6;
constexpr double kComparedRelativeTolerance = 1e-4;  // A model's results may be of any size.

struct Comparison {
  std::vector<v1::EstimateRequest> requests;
  std::vector<std::string> skipped;  // Each names a sampler, and says why.
};

v1::EstimateRequest with_comparison_defaults(v1::EstimateRequest request, std::uint64_t cap) {
  if (!request.has_samples() && !request.has_time_limit_seconds()) {
    request.set_samples(
        std::min(request.has_model() ? kComparedModelSamples : kComparedSamples, std::bit_floor(cap)));
  }
  if (!request.has_forecast_tolerance() && !request.has_forecast_relative_tolerance()) {
    request.has_model() ? request.set_forecast_relative_tolerance(kComparedRelativeTolerance)
                        : request.set_forecast_tolerance(kComparedTolerance);
  }
  return request;
}

std::vector<v1::DeviceKind> compared_devices(DeviceChoice choice, const v1::DescribeResponse& server) {
  if (choice != DeviceChoice::kAll) return {device_kind(choice)};
  std::set<v1::DeviceKind> kinds;
  for (const v1::Device& device : server.devices()) kinds.insert(device.kind());
  if (!kinds.contains(v1::DEVICE_KIND_GPU)) tell("there is no GPU to compare: " + server.gpu_note());
  return {kinds.begin(), kinds.end()};
}

// Nothing, if the sampler needs padding from Philox and the server is too old to give it.
std::optional<v1::EstimateResponse> try_one_sample(const client::Client& client, v1::EstimateRequest request,
                                                   bool needs_padding, const std::stop_token& stop) {
  request.set_samples(1);
  try {
    return client.estimate(request, {}, stop);
  } catch (const client::Error& error) {
    if (needs_padding && error.kind() == client::Error::Kind::kBadInput) return std::nullopt;
    throw;
  }
}

// One request for each sampler and device, with one seed. Each is tried on a single sample first, so that bad
// input is refused before any real work, and no timing includes a cold start.
Comparison plan_comparison(const CommandLine& line, const client::Client& client,
                           const std::stop_token& stop) {
  const v1::DescribeResponse server = client.describe();
  v1::EstimateRequest common = with_comparison_defaults(line.estimate, server.max_samples());
  const std::vector<v1::DeviceKind> devices = compared_devices(line.device, server);
  Comparison plan;
  std::uint32_t dimensions = 0;  // The first sampler takes any model, and its trial tells.
  for (const v1::Sampler& sampler : server.samplers()) {
    v1::EstimateRequest request = common;
    request.set_sampler(sampler.name());
    if (!sampler.quasi_random()) request.clear_replicates();
    if (sampler.name() != "lattice") request.clear_generating_vector();
    for (const v1::DeviceKind device : devices) {
      request.set_device(device);
      const bool needs_padding = dimensions > sampler.max_dimensions() && request.generating_vector().empty();
      const std::optional<v1::EstimateResponse> tried = try_one_sample(client, request, needs_padding, stop);
      if (!tried) {
        plan.skipped.push_back(fmt::format("{}: it has at most {} dimensions, and the model needs {}",
                                           sampler.name(), format_count(sampler.max_dimensions()),
                                           format_count(dimensions)));
        break;
      }
      dimensions = tried->dimensions();
      common.set_seed(tried->seed());
      request.set_seed(tried->seed());
      plan.requests.push_back(request);
    }
  }
  return plan;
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
  const Comparison plan = plan_comparison(line, client, stop);
  const std::vector<v1::EstimateRequest>& requests = plan.requests;
  if (line.json || line.csv) {
    for (const std::string& reason : plan.skipped) tell("skipped " + reason);
  }

  Estimates runs;
  const auto print_table = [&] {
    if (line.json || runs.empty()) return;
    print(line.csv ? format_comparison_csv(runs) : format_comparison(runs, requests.front(), plan.skipped));
    if (line.csv) tell_beside_csv(line.estimate, runs.front(), format_warnings(runs));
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
  suggest_adapting(line.estimate, runs_in(runs));
  if (plot_file) plot_file->write(plot::comparison(record_histories(client, requests, runs, stop)));
  return kExitDone;
}

}  // namespace mcpi::cli
