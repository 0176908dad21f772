#include "gpu/opencl/choose.h"

#include <gmock/gmock.h>

namespace mcpi::gpu::opencl {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr u32 kAmd = 0x1002;

// Each platform's name starts with another letter.
Facts gpu_on(const std::string& platform, u32 vendor, std::optional<u32> bus, bool doubles = true) {
  Facts facts{.card = {platform.front(), vendor},
              .name = fmt::format("{} {}", platform, bus.value_or(0)),
              .is_gpu = true,
              .doubles = doubles};
  if (bus) facts.card.address = {0, *bus, 0};
  return facts;
}

const Facts kPocl = {.name = "PoCL", .doubles = true};
const std::vector<Card> kServedByCuda = {{kCuda, kNvidia, PciAddress{0, 1, 0}}};

std::vector<std::string> names_in(const Chosen& chosen) {
  std::vector<std::string> names(chosen.devices.size());
  std::ranges::transform(chosen.devices, names.begin(), &Facts::name);
  return names;
}

TEST(Choose, TakesTheCardsThatCudaDoesNotServe) {
  const std::vector devices = {kPocl, gpu_on("NVIDIA", kNvidia, 1), gpu_on("NVIDIA", kNvidia, 2),
                               gpu_on("ROCm", kAmd, 3)};
  for (const Wanted wanted : {Wanted::kGpus, Wanted::kAuto}) {
    const Chosen chosen = choose(devices, kServedByCuda, wanted);
    EXPECT_THAT(names_in(chosen), ElementsAre("NVIDIA 2", "ROCm 3"));
    EXPECT_EQ(chosen.kind, DeviceKind::kGpu);
  }
  EXPECT_THAT(names_in(choose(devices, {}, Wanted::kOpenCl)), ElementsAre("NVIDIA 1", "NVIDIA 2", "ROCm 3"));
}

TEST(Choose, TakesACardOnceFromThePlatformThatHasDoubles) {
  const std::vector devices = {gpu_on("Mesa", kAmd, 1, false), gpu_on("Mesa", kAmd, 2, false),
                               gpu_on("ROCm", kAmd, 1)};
  EXPECT_THAT(names_in(choose(devices, {}, Wanted::kAuto)), ElementsAre("ROCm 1", "Mesa 2"));
}

TEST(Choose, TakesAVendorsCardsFromOnePlatformIfOneGivesNoAddress) {
  const std::vector devices = {gpu_on("ROCm", kAmd, {}), gpu_on("ROCm", kAmd, {}), gpu_on("Mesa", kAmd, 1),
                               gpu_on("NVIDIA", kNvidia, {})};
  EXPECT_THAT(names_in(choose(devices, kServedByCuda, Wanted::kAuto)), ElementsAre("ROCm 0", "ROCm 0"));
}

TEST(Choose, KeepsATwinOrACpuForTheJobsThatNameOpenCl) {
  for (const auto& [devices, name] : {std::pair{std::vector{kPocl, gpu_on("NVIDIA", kNvidia, 1)}, "NVIDIA 1"},
                                      std::pair{std::vector{kPocl, kPocl}, "PoCL"}}) {
    const Chosen chosen = choose(devices, kServedByCuda, Wanted::kAuto);
    EXPECT_THAT(names_in(chosen), ElementsAre(name));
    EXPECT_EQ(chosen.kind, DeviceKind::kOpenCl);
    EXPECT_THAT(choose(devices, kServedByCuda, Wanted::kGpus).devices, IsEmpty());
  }
}

TEST(Choice, DealsEachDeviceToOneProcessAndLeavesNoProcessWithout) {
  const auto takers = [](int processes, int devices) {
    std::vector<std::string> by_device(devices);
    for (int device = 0; device < devices; ++device) {
      for (int process = 0; process < processes; ++process) {
        if (Choice{.process = process, .processes = processes}.takes(device, devices))
          by_device[device] += std::to_string(process);
      }
    }
    return by_device;
  };
  EXPECT_THAT(takers(2, 5), ElementsAre("0", "1", "0", "1", "0"));
  EXPECT_THAT(takers(5, 2), ElementsAre("024", "13"));
}

}  // namespace
}  // namespace mcpi::gpu::opencl
