// The best OpenCL device that there is, as it is or with less than it has.
#pragma once

#include <gtest/gtest.h>

#include "gpu/opencl/backend.h"
#include "gpu/opencl/choose.h"
#include "tests/support/await.h"

namespace mcpi::gpu::opencl {

class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    const Listing listing = list_devices();
    if (listing.devices.empty()) GTEST_SKIP() << listing.why_none;
    facts = choose(listing.devices, {}, Wanted::kOpenCl).devices.front();
  }

  std::unique_ptr<Backend> open() const { return make_backend(facts, DeviceKind::kOpenCl, 0); }

  // The first call opens the device, with the facts as they then are.
  Tally run(const Problem& problem, const Slice& slice) {
    if (!backend) backend = open();
    const auto kernel =
        test::await<std::shared_ptr<Kernel>>([&](auto done) { backend->prepare(problem, std::move(done)); });
    return test::await<Tally>([&](auto done) { kernel->run(slice, std::move(done)); });
  }

  Facts facts;
  std::unique_ptr<Backend> backend;
};

}  // namespace mcpi::gpu::opencl
