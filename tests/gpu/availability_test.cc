#include "gpu/availability.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

namespace mcpi::gpu {
namespace {

TEST(Availability, OnlyADisplayDeviceOfNvidiasIsACard) {
  const std::filesystem::path bus = testing::TempDir() + "mcpi-pci-" + std::to_string(getpid());
  const auto plug_in = [&](const char* slot, const char* vendor, const char* kind) {
    std::filesystem::create_directories(bus / slot);
    std::ofstream(bus / slot / "vendor") << vendor << '\n';
    std::ofstream(bus / slot / "class") << kind << '\n';
  };
  EXPECT_FALSE(has_nvidia_card(bus));
  plug_in("0000:00:02.0", "0x8086", "0x030000");
  plug_in("0000:01:00.1", "0x10de", "0x040300");
  EXPECT_FALSE(has_nvidia_card(bus));
  plug_in("0000:01:00.0", "0x10de", "0x030200");
  EXPECT_TRUE(has_nvidia_card(bus));
  std::filesystem::remove_all(bus);
}

TEST(Availability, ADriverServesItsOwnMajorReleaseAndThoseBefore) {
  EXPECT_EQ(driver_fault(12000, 12090), std::nullopt);
  EXPECT_EQ(driver_fault(13000, 12090), std::nullopt);
  EXPECT_EQ(driver_fault(13000, 13020), std::nullopt);
}

TEST(Availability, AMissingOrOldDriverIsToldWhatToInstall) {
  EXPECT_THAT(driver_fault(0, 12090),
              testing::Optional(testing::HasSubstr("is installed; install 525 or later")));
  EXPECT_THAT(driver_fault(11040, 12090),
              testing::Optional(testing::EndsWith(
                  "CUDA 11.4, and this build of mcpi needs CUDA 12; install driver 525 or later")));
  EXPECT_THAT(driver_fault(12020, 13000),
              testing::Optional(testing::HasSubstr("580 or later, or mcpi's wheel")));
}

}  // namespace
}  // namespace mcpi::gpu
