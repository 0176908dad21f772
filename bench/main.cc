// mcpi-bench [idle] [memory] [load] [sharing] [cluster]: runs the suites named, or all of them.
// mcpi-bench calls HOST:PORT: times calls for scripts/bench.
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <map>
#include <string_view>
#include <vector>

#include "bench/suites.h"

int main(int argc, char** argv) try {
  using namespace mcpi::bench;
  const std::map<std::string_view, void (*)()> suites = {{"idle", run_idle_suite},
                                                         {"memory", run_memory_suite},
                                                         {"load", run_load_suite},
                                                         {"sharing", run_sharing_suite},
                                                         {"cluster", run_cluster_suite}};
  std::vector<std::string_view> names(argv + 1, argv + argc);
  if (names.size() == 2 && names[0] == "calls") {
    time_calls(std::string(names[1]));
    return 0;
  }
  if (names.empty()) names = {"idle", "memory", "load", "sharing", "cluster"};
  if (!std::ranges::all_of(names, [&](std::string_view name) { return suites.contains(name); })) {
    std::fputs("usage: mcpi-bench [idle] [memory] [load] [sharing] [cluster]\n", stderr);
    return 2;
  }
  for (const std::string_view name : names) suites.at(name)();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "mcpi-bench: %s\n", error.what());
  return 1;
}
