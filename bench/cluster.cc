// mcpi-cluster on one machine, under Open MPI: what it loses to one server, and what rank 0 spends.
#include <filesystem>
#include <sstream>
#include <thread>

#include "bench/measure.h"
#include "bench/server_process.h"
#include "bench/suites.h"

namespace mcpi::bench {
namespace {

constexpr int kRanks = 8;
constexpr int kRounds = 5;
constexpr double kRoundSeconds = 1.5;

constexpr double kCostSeconds = 4;

Launch under_mpirun() {
  Launch launch{.program = "mcpi-cluster"};
  std::istringstream words(
      fmt::format("mpirun -n {} --allow-run-as-root --oversubscribe --bind-to none --stdin none --mca "
                  "plm_rsh_agent false "
                  "--mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader",
                  kRanks));
  for (std::string word; words >> word;) launch.launcher.push_back(word);
  return launch;
}

std::vector<std::string> on_threads(int threads) {
  return {"--device", "cpu", "--threads", std::to_string(threads)};
}

double rate_of(const client::Client& client, double seconds) {
  v1::EstimateRequest request = pi_request("philox", 1e18);
  request.set_time_limit_seconds(seconds);
  const v1::EstimateResponse last = client.estimate(request);
  check_pi(last.hits(), last.samples());
  return last.samples_per_second();
}

// The calls are spaced, so that each finds the ranks asleep.
double small_job_seconds(const client::Client& client) {
  Timings timings;
  for (int call = 0; call < 11; ++call) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    timings.sorted.push_back(seconds_for([&] { client.estimate(pi_request("philox", 1000)); }));
  }
  std::ranges::sort(timings.sorted);
  return timings.median();
}

// The two take turns, so that they meet the same noise.
void race_one_server() {
  const ServerProcess server(on_threads(kRanks));
  const ServerProcess cluster(on_threads(1), under_mpirun());
  const client::Client one = server.connect();
  const client::Client many = cluster.connect();
  fmt::print("{}, on {} processors\n", one.describe().devices(0).name(), std::thread::hardware_concurrency());

  Timings rates;
  Timings shares;
  for (int round = 0; round < kRounds; ++round) {
    rates.sorted.push_back(rate_of(one, kRoundSeconds));
    shares.sorted.push_back(100 * rate_of(many, kRoundSeconds) / rates.sorted.back());
  }
  std::ranges::sort(rates.sorted);
  std::ranges::sort(shares.sorted);
  print_row("8 threads in one server", fmt::format("{:8.4g} G/s", rates.median() / 1e9));
  print_row(
      "8 ranks of one thread, against that",
      fmt::format("{:8.1f} %  ({:.1f} to {:.1f})", shares.median(), shares.quantile(0), shares.quantile(1)));
  print_row("1000 samples, the whole call, on the idle server",
            fmt::format("{:8.2f} ms", 1e3 * small_job_seconds(one)));
  print_row("the same on the idle cluster", fmt::format("{:8.2f} ms", 1e3 * small_job_seconds(many)));
}

double logged_number(const std::string& log, const std::string& key) {
  const std::size_t at = log.rfind(" " + key + "=");
  if (at == std::string::npos) throw std::runtime_error("rank 0 did not log its " + key + ":\n" + log);
  return std::stod(log.substr(at + key.size() + 2));
}

// The thread that talks to the ranks also runs the engine for their slices, and polls in between. More
// workers bring more slices, over which the polling is spread.
void report_cost_of_a_slice(int threads) {
  ServerProcess cluster(on_threads(threads), under_mpirun());
  rate_of(cluster.connect(), kCostSeconds);
  const double slices = logged_number(cluster.stop(), "slices");
  const double cpu_seconds = logged_number(cluster.stop(), "cpu_seconds");
  print_row(fmt::format("rank 0's time for a remote slice, with {} workers", kRanks * threads),
            fmt::format("{:8.1f} us  ({:.0f} slices a second, {:.1f}% of a core)", 1e6 * cpu_seconds / slices,
                        slices / kCostSeconds, 100 * cpu_seconds / kCostSeconds));
}

}  // namespace

void run_cluster_suite() {
  if (!std::filesystem::exists(path_of(under_mpirun()))) {
    fmt::print("The cluster's benchmarks are skipped: this build has no mcpi-cluster\n");
    return;
  }
  race_one_server();
  report_cost_of_a_slice(1);
  report_cost_of_a_slice(16);
}

}  // namespace mcpi::bench
