// One server, and users who ask too much of it.
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <future>
#include <thread>

#include "bench/measure.h"
#include "bench/server_process.h"
#include "bench/suites.h"

namespace mcpi::bench {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

// About the slowest sample that is legal: sines of such numbers take the library's longest path.
std::string slowest_model(const std::string& start) {
  std::string step = "y";
  for (int i = 0; i < 10; ++i) step = fmt::format("sin({} * 1e300)", step);
  return fmt::format("{}\nfor i in 1:220000 {{ y = {} }}\ny", start, step);
}

v1::EstimateRequest model_request(const std::string& text, std::uint64_t samples) {
  v1::EstimateRequest request = pi_request("philox", samples);
  request.mutable_model()->set_text(text);
  return request;
}

// Each value of `a` is measured afresh against double precision.
v1::EstimateRequest slow_to_check(int a) {
  auto request = model_request(slowest_model(fmt::format("param a = {}; y = a * uniform(1, 2)", a)), 16);
  request.mutable_model()->set_precision(v1::PRECISION_SINGLE);
  return request;
}

// The most data, grown to the most that a model's tables may hold.
v1::EstimateRequest largest_request() {
  v1::EstimateRequest request = model_request(
      "param d[]; a = d; a[1] = 1; b = d; b[1] = 2; c = d; c[1] = 3\n"
      "k = integer(1, 250000); d[k] + a[k] + b[k] + c[k]",
      1e18);
  v1::DataTable& table = *request.mutable_model()->add_data();
  table.set_name("d");
  for (int i = 0; i < 250'000; ++i) table.add_values(i);
  return request;
}

// Jobs that run until this is destroyed.
class Crowd {
 public:
  void start(const client::Client& client, v1::EstimateRequest request) {
    callers_.emplace_back([this, &client, request = std::move(request), stop = stop_.get_token()] {
      bool counted = false;
      try {
        client.estimate(request, [&](const auto&) { served += std::exchange(counted, true) ? 0 : 1; }, stop);
      } catch (const client::Error& error) {
        ++(error.kind() == client::Error::Kind::kFull ? refused : failed);
      }
    });
  }

  ~Crowd() { stop_.request_stop(); }

  std::atomic<int> served = 0;
  std::atomic<int> refused = 0;
  std::atomic<int> failed = 0;

 private:
  std::stop_source stop_;
  std::vector<std::jthread> callers_;
};

void report_heavy_checks() {
  constexpr int kHeavy = 16;
  const ServerProcess server({"--device", "cpu"});
  const client::Client client = server.connect();
  Crowd crowd;
  for (int a = 1; a <= kHeavy; ++a) crowd.start(client, slow_to_check(a));

  const auto checking = [&] {
    return std::ranges::count(client.jobs().jobs(), v1::JOB_PHASE_CHECKING, &v1::Job::phase);
  };
  while (checking() < kHeavy / 2) std::this_thread::sleep_for(1ms);
  Timings small;
  for (; checking() > 0; std::this_thread::sleep_for(10ms)) {
    small.sorted.push_back(seconds_for([&] { client.estimate(model_request("over x = 0:1; x", 1 << 20)); }));
  }
  std::ranges::sort(small.sorted);
  print_row(fmt::format("a small model beside 16 slow checks, {} calls", small.sorted.size()),
            fmt::format("median {:.1f} ms, p99 {:.1f} ms", 1e3 * small.median(), 1e3 * small.quantile(0.99)));
}

void report_two_tokens() {
  const auto tokens = std::filesystem::temp_directory_path() / fmt::format("mcpi-bench-{}.tokens", getpid());
  std::ofstream(tokens) << "many name=many\none name=one\nwatcher operator\n";
  const ServerProcess server({"--token-file", tokens});
  std::filesystem::remove(tokens);
  const client::Client many = server.connect("many");
  const client::Client one = server.connect("one");
  Crowd crowd;
  for (int job = 0; job <= 50; ++job) crowd.start(job < 50 ? many : one, pi_request("philox", 1e18));
  while (crowd.served + crowd.failed <= 50) std::this_thread::sleep_for(10ms);

  // The jobs are alike, so their samples measure their time.
  const auto samples = [watcher = server.connect("watcher")](const std::string& owner) {
    double sum = 0;
    const v1::ListJobsResponse list = watcher.jobs();
    for (const v1::Job& job : list.jobs())
      sum += job.owner() == owner ? static_cast<double>(job.samples()) : 0;
    return sum;
  };
  const double before[] = {samples("many"), samples("one")};
  std::this_thread::sleep_for(10s);
  const double done[] = {samples("many") - before[0], samples("one") - before[1]};
  const double share = 100 * done[0] / (done[0] + done[1]);
  print_row("shares of a token with 50 jobs, and of one with 1",
            fmt::format("{:.1f}% and {:.1f}%", share, 100 - share));
}

void report_largest_requests() {
  constexpr int kJobs = 256;
  const ServerProcess server({"--max-memory", "4GiB"});
  const client::Client client = server.connect();
  const v1::EstimateRequest request = largest_request();
  Crowd crowd;
  for (int job = 0; job < kJobs; ++job) crowd.start(client, request);
  while (crowd.served + crowd.refused + crowd.failed < kJobs) std::this_thread::sleep_for(10ms);
  if (crowd.failed > 0 || !client.serving())
    throw std::runtime_error("a large request was neither served nor refused");
  print_row("256 of the largest requests, under --max-memory 4GiB",
            fmt::format("{} served, {} refused, peak {:.2f} GiB", crowd.served.load(), crowd.refused.load(),
                        server.peak_bytes() / (1 << 30)));
}

void report_time_limits() {
  constexpr double kCap = 1;
  const ServerProcess server({"--device", "cpu", "--max-time", fmt::to_string(kCap)});
  const client::Client client = server.connect();
  const auto report = [](std::string_view what, double seconds) {
    print_row(fmt::format("past --max-time: {}", what), fmt::format("{:.2f} s", seconds - kCap));
  };
  const auto time_of = [&](const v1::EstimateRequest& request) {
    return seconds_for([&] {
      try {
        client.estimate(request);
      } catch (const client::Error& error) {
        if (std::string_view(error.what()).find("time limit") == std::string_view::npos) throw;
      }
    });
  };

  report("the slowest model", time_of(model_request(slowest_model("over x = 1:2; y = x"), 1e9)));
  auto replicated = model_request("over x = 0:1; y = x; for i in 1:1200000 { y = sin(y) + x }; y", 1 << 30);
  replicated.set_sampler("sobol");
  replicated.set_replicates(4096);
  report("4,096 slow replicates", time_of(replicated));

  // Such a reader holds its first message until the server has no job.
  const auto stall = [&](const auto& /*message*/) {
    while (client.describe().active_jobs() > 0) std::this_thread::sleep_for(5ms);
    throw std::out_of_range("enough");
  };
  const auto stalled = [](const std::function<void()>& call) {
    return seconds_for([&] {
      try {
        call();
      } catch (const std::out_of_range&) {
        return;
      }
    });
  };
  v1::SampleRequest rows;
  rows.mutable_model()->set_text("uniform(0, 1)");
  rows.set_samples(1e12);
  v1::PointsRequest points;
  points.set_samples(1e12);
  report("a stalled reader of estimates",
         stalled([&] { client.estimate(pi_request("philox", 1e18), stall); }));
  report("a stalled reader of rows", stalled([&] { client.sample(rows, stall); }));
  report("a stalled reader of points", stalled([&] { client.points(points, stall); }));

  std::vector<std::future<double>> checks(16);
  for (int a = 0; auto& check : checks) check = std::async(std::launch::async, time_of, slow_to_check(++a));
  double longest = 0;
  for (auto& check : checks) longest = std::max(longest, check.get());
  report("the last of 16 slow checks", longest);
}

}  // namespace

void run_sharing_suite() {
  fmt::print("Shared among users\n");
  report_heavy_checks();
  report_two_tokens();
  report_largest_requests();
  report_time_limits();
}

}  // namespace mcpi::bench
