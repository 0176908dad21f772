// What a server holds and burns: over a long job, over many short ones, and at rest.
#include <thread>

#include "bench/measure.h"
#include "bench/server_process.h"
#include "bench/suites.h"

namespace mcpi::bench {
namespace {

std::string megabytes(double bytes) { return fmt::format("{:8.1f} MB", bytes / 1e6); }

void report_peak(std::uint64_t samples) {
  const ServerProcess server;
  const v1::EstimateResponse last = server.connect().estimate(pi_request("philox", samples));
  check_pi(last.hits(), last.samples());
  print_row(fmt::format("the peak of a new server after {:.0e} samples", static_cast<double>(samples)),
            megabytes(server.peak_bytes()));
}

void send_requests(const client::Client& client, int requests) {
  constexpr int kCallers = 4;
  std::vector<std::jthread> callers(kCallers);
  for (std::jthread& caller : callers) {
    caller = std::jthread([&] {
      for (int i = 0; i < requests / kCallers; ++i) client.estimate(pi_request("philox", 1 << 17));
    });
  }
}

}  // namespace

void run_memory_suite() {
  const ServerProcess server;
  const client::Client client = server.connect();
  fmt::print("Memory and rest\n");
  report_peak(1e6);
  report_peak(has_gpu(client) ? 1e12 : 1e10);

  int sent = 0;
  for (const int total : {10'000, 50'000, 100'000}) {
    send_requests(client, total - std::exchange(sent, total));
    print_row(fmt::format("resident after {} requests", total), megabytes(server.resident_bytes()));
  }

  const double before = server.cpu_seconds();
  std::this_thread::sleep_for(std::chrono::seconds(5));
  print_row("an idle server's use of one core",
            fmt::format("{:8.3f} %", (server.cpu_seconds() - before) / 5 * 100));
}

}  // namespace mcpi::bench
