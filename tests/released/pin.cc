// mcpi-pin prints this release's pins: `lowering` for the compiler's, and `cpu`, `scalar` or `gpu` for a
// device's runs.
#include <hwy/targets.h>

#include <boost/algorithm/hex.hpp>

#include "cpu/cpu_backend.h"
#include "gpu/cuda_backend.h"
#include "tests/released/pins.h"

namespace mcpi::test {
namespace {

constexpr u64 kSlicesBeforeSaving = 5;  // A quasi-random run is then in the middle of a round of turns.

void print_runs(Backend& backend) {
  fmt::print(stderr, "save this as {}.txt\n", platform_of(backend.device()));
  for (auto [name, request] : pinned_requests()) {
    request.state = run_by_tiles(backend, request, kSlicesBeforeSaving).state;
    fmt::print("== {}\n{}\n{}", name, boost::algorithm::hex(request.state),
               sums_of(run_by_tiles(backend, request).summary));
  }
}

int print_pins(std::string_view what) {
  if (what == "lowering") {
    for (const auto& [name, source] : pinned_models()) fmt::print("== {}\n{}", name, lowering_of(source));
  } else if (what == "cpu" || what == "scalar") {
    if (what == "scalar") hwy::DisableTargets(~HWY_SCALAR);
    print_runs(*cpu::make_backend(1));
  } else if (what == "gpu") {
    print_runs(*gpu::open_cuda({}).backends.list.at(0));
  } else {
    fmt::print(stderr, "usage: mcpi-pin lowering|cpu|scalar|gpu\n");
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace mcpi::test

int main(int argc, char** argv) { return mcpi::test::print_pins(argc == 2 ? argv[1] : ""); }
