// A rank of mcpi-cluster whose device is lost at its first slice (`lose`), cannot be opened (`absent`), or
// has the oldest instruction set that the kernels are built for (`old`).
#include <hwy/targets.h>

#include <string_view>

#include "cluster/rank.h"
#include "tests/support/faulty_backend.h"

int main(int argc, char** argv) {
  using namespace mcpi;
  if (argc < 2) return 2;
  const std::string_view oddity = argv[1];
  return cluster::run_rank(argc - 1, argv + 1, [oddity](const server::Options& options) {
    if (oddity == "absent") fail(Error::Kind::kNoDevice, "a planted fault");
    if (oddity == "old") {
      hwy::SetSupportedTargetsForTest(hwy::SupportedAndGeneratedTargets().back());
      return server::open_backends(options);
    }
    Backends backends;
    backends.list.push_back(std::make_unique<test::FaultyBackend>(test::Fault::kLoseDevice, 0));
    return backends;
  });
}
