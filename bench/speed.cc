// Pi through the service, beside each baseline in the same run.
#include <thread>

#include "bench/baselines.h"
#include "bench/measure.h"
#include "bench/server_process.h"
#include "bench/suites.h"

namespace mcpi::bench {
namespace {

constexpr int kRuns = 5;

// Prints the median rate with its range, and gives the median.
double report_rate(const std::string& name, const std::function<Count()>& run, double baseline_rate = 0) {
  Count count{};
  const Timings timings = time_runs(kRuns, [&] { count = run(); });
  check_pi(count.hits, count.samples);
  const auto rate = [&](double share) {
    return static_cast<double>(count.samples) / timings.quantile(share);
  };
  print_row(fmt::format("{}, {:.1e} samples", name, static_cast<double>(count.samples)),
            fmt::format("{:8.4g} G/s ({:.4g} to {:.4g}){}", rate(0.5) / 1e9, rate(1) / 1e9, rate(0) / 1e9,
                        baseline_rate > 0 ? fmt::format("  {:.2f} times", rate(0.5) / baseline_rate) : ""));
  return rate(0.5);
}

void race(const client::Client& client, const Baseline& baseline, const std::vector<std::string>& samplers,
          std::uint64_t samples) {
  const double baseline_rate = report_rate(baseline.name, [&] { return baseline.run(samples); });
  for (const std::string& sampler : samplers) {
    const auto run = [&] {
      const v1::EstimateResponse last = client.estimate(pi_request(sampler, samples));
      return Count{last.hits(), last.samples()};
    };
    report_rate("mcpi " + sampler, run, baseline_rate);
  }
}

void report_latency(std::string_view name, int runs, const std::function<void()>& run) {
  const Timings timings = time_runs(runs, run);
  print_row(name, fmt::format("{:8.3f} ms  ({:.3f} to {:.3f})", 1e3 * timings.median(),
                              1e3 * timings.quantile(0), 1e3 * timings.quantile(1)));
}

// gRPC's threads doze while a server is idle, so the calls come at every phase of that.
void report_first_update(const client::Client& client) {
  double longest = 0;
  for (int call = 0; call < 24; ++call) {
    std::this_thread::sleep_for(std::chrono::milliseconds(900 + 15 * call));
    const std::stop_source stop;
    const auto first_update = [&] {
      client.estimate(
          pi_request("philox", 1e18), [&](const auto&) { stop.request_stop(); }, stop.get_token());
    };
    longest = std::max(longest, seconds_for(first_update));
  }
  print_row("the first update from an idle server, longest of 24", fmt::format("{:8.1f} ms", 1e3 * longest));
}

}  // namespace

void run_cpu_suite() {
  const ServerProcess server({"--device", "cpu", "--threads", "1"});
  const client::Client client = server.connect();
  fmt::print("{}\n", client.describe().devices(0).name());
  race(client, random123_philox(), {"philox", "sfc32", "mrg31k3p", "sobol", "lattice"}, 1 << 28);
  report_latency("mcpi philox, 1 sample, the whole call", 201,
                 [&] { client.estimate(pi_request("philox", 1)); });
  report_first_update(client);
}

void run_gpu_suite() {
  const ServerProcess server;
  const client::Client client = server.connect();
  if (!has_gpu(client)) {
    fmt::print("The GPU's benchmarks are skipped: {}\n", client.describe().gpu_note());
    return;
  }
#ifdef MCPI_HAS_CUDA
  fmt::print("{}\n", client.estimate(pi_request("philox", 1)).device());
  const Baseline philox = curand_fused_philox();
  race(client, philox, {"philox"}, 1e12);
  race(client, curand_fused_xorwow(), {"sfc32"}, 1e12);
  race(client, curand_host_sobol(), {"sobol", "lattice", "mrg31k3p"}, 1e11);

  report_latency(philox.name + ", 1e9 samples", 201, [&] { philox.run(1e9); });
  report_latency("mcpi philox, 1e9 samples, the whole call", 201,
                 [&] { client.estimate(pi_request("philox", 1e9)); });
  v1::EstimateRequest to_tolerance = pi_request("sobol", 1e18);
  to_tolerance.set_tolerance(1e-7);
  report_latency("mcpi sobol to a tolerance of 1e-7, over 41 seeds", 41, [&] {
    to_tolerance.set_seed(to_tolerance.seed() + 1);
    if (!client.estimate(to_tolerance).tolerance_met()) throw std::runtime_error("the tolerance was not met");
  });
#endif
}

}  // namespace mcpi::bench
