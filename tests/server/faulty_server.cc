// mcpi-server, on a backend that stalls (`stall`) or is lost (`lose`) once a job passes 2e9 samples.
#include <string_view>

#include "server/daemon.h"
#include "tests/support/faulty_backend.h"

int main(int argc, char** argv) {
  using mcpi::test::Fault;
  if (argc < 2) return 2;
  const Fault fault = std::string_view(argv[1]) == "stall" ? Fault::kStall : Fault::kLoseDevice;
  return mcpi::server::run_daemon(argc - 1, argv + 1, [fault](const mcpi::server::Options&) {
    mcpi::Backends backends;
    backends.list.push_back(std::make_unique<mcpi::test::FaultyBackend>(fault, 2'000'000'000));
    return backends;
  });
}
