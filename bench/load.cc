// One server, shared.
#include <atomic>
#include <future>
#include <mutex>
#include <numeric>
#include <random>
#include <thread>

#include "bench/measure.h"
#include "bench/server_process.h"
#include "bench/suites.h"

namespace mcpi::bench {
namespace {

constexpr int kEndlessJobs = 8;
constexpr double kWindowSeconds = 6;

void check_small_count(const v1::EstimateResponse& last) {
  if (last.hits() != 785902) throw std::runtime_error(fmt::format("1e6 samples gave {} hits", last.hits()));
}

double rate_over_window(const client::Client& client, const std::string& sampler) {
  v1::EstimateRequest request = pi_request(sampler, 1e18);
  request.set_time_limit_seconds(kWindowSeconds);
  return client.estimate(request).samples_per_second();
}

// A job's share of the device is its rate over the rate that its sampler has alone. The samplers differ, so
// equal shares are not just equal counts.
void report_sharing(const ServerProcess& server) {
  const client::Client client = server.connect();
  const std::string samplers[] = {"philox", "sfc32"};
  const double alone[] = {rate_over_window(client, samplers[0]), rate_over_window(client, samplers[1])};

  std::vector<std::future<double>> jobs(kEndlessJobs);
  for (int job = 0; job < kEndlessJobs; ++job) {
    jobs[job] = std::async(std::launch::async, [&, job] {
      return rate_over_window(server.connect(), samplers[job % 2]) / alone[job % 2];
    });
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // While they are new, they too go first.
  Timings small;
  std::mt19937 random(1);
  while (jobs[0].wait_for(std::chrono::microseconds(random() % 10'000)) != std::future_status::ready) {
    small.sorted.push_back(
        seconds_for([&] { check_small_count(client.estimate(pi_request("philox", 1e6))); }));
  }
  std::ranges::sort(small.sorted);
  std::vector<double> shares(kEndlessJobs);
  std::ranges::transform(jobs, shares.begin(), &std::future<double>::get);

  const auto [least, most] = std::ranges::minmax(shares);
  print_row(fmt::format("1e6 samples beside 8 long jobs, {} calls", small.sorted.size()),
            fmt::format("median {:.1f} ms, p99 {:.1f} ms", 1e3 * small.median(), 1e3 * small.quantile(0.99)));
  print_row("the 8 jobs' shares of the device", fmt::format("{:.1f}% to {:.1f}%", 100 * least, 100 * most));
  print_row("their sum, against one job alone",
            fmt::format("{:.1f}%", 100 * std::reduce(shares.begin(), shares.end())));
}

// Each client cancels a long job at a random moment. What it had by then must equal a run of that count.
void report_crowd(const ServerProcess& server) {
  std::atomic<int> checked = 0;
  std::vector<std::future<void>> clients(200);
  for (std::size_t seed = 0; seed < clients.size(); ++seed) {
    clients[seed] = std::async(std::launch::async, [&, seed] {
      const client::Client client = server.connect();
      std::mt19937 random(seed);
      for (int round = 0; round < 3; ++round, ++checked) {
        const std::stop_source stop;
        const std::jthread canceller([&stop, delay = random() % 600] {
          std::this_thread::sleep_for(std::chrono::milliseconds(delay));
          stop.request_stop();
        });
        try {
          const v1::EstimateResponse part = client.estimate(pi_request("philox", 1e18), {}, stop.get_token());
          if (part.hits() != client.estimate(pi_request("philox", part.samples())).hits()) {
            throw std::runtime_error("a cancelled job's count differs from a whole run's");
          }
          ++checked;
        } catch (const client::Error& error) {
          if (error.kind() != client::Error::Kind::kInterrupted) throw;
        }
        check_small_count(client.estimate(pi_request("philox", 1e6)));
      }
    });
  }
  for (std::future<void>& client : clients) client.get();
  print_row("200 clients at once, with random cancels", fmt::format("{} counts, all right", checked.load()));
}

}  // namespace

void run_load_suite() {
  const ServerProcess server({"--max-jobs", "1000"});
  fmt::print("Under load\n");
  report_sharing(server);
  report_crowd(server);
}

}  // namespace mcpi::bench
