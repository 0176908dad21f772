// How soon a server that has been idle answers.
#include <thread>

#include "bench/measure.h"
#include "bench/server_process.h"
#include "bench/suites.h"

namespace mcpi::bench {

// gRPC's threads doze while a server is idle, so the calls come at every phase of that.
void run_idle_suite() {
  const ServerProcess server({"--device", "cpu", "--threads", "1"});
  const client::Client client = server.connect();
  fmt::print("An idle server on {}\n", client.describe().devices(0).name());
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
  print_row("the first update of a long job, longest of 24", fmt::format("{:8.1f} ms", 1e3 * longest));
}

}  // namespace mcpi::bench
