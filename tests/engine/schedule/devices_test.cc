// Which devices a job takes, among CUDA's, OpenCL's and the CPU.
#include "engine/schedule/devices.h"

#include "tests/engine/schedule/disguised_backend.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

class DeviceChoiceTest : public testing::Test {
 protected:
  static std::string taken(const std::vector<Device>& devices, std::optional<DeviceKind> kind,
                           bool is_model = false) {
    Backends backends = test::disguised(devices);
    backends.why_no_opencl = "no driver";
    return combined_device(backends, kind, is_model).name;
  }

  const Device host = test::plain_device(DeviceKind::kCpu, "host");
  const Device cuda = test::plain_device(DeviceKind::kGpu, "cuda");
  const Device radeon = test::opencl_device(DeviceKind::kGpu, "radeon");
  const Device pocl = test::opencl_device(DeviceKind::kOpenCl, "pocl");
};

TEST_F(DeviceChoiceTest, AJobThatNamesNoneTakesTheGpusElseTheCpuElseOpenCl) {
  EXPECT_EQ(taken({cuda, radeon, host, pocl}, std::nullopt), "cuda + radeon");
  EXPECT_EQ(taken({pocl, host}, std::nullopt), "host");
  EXPECT_EQ(taken({pocl}, std::nullopt), "pocl");
}

TEST_F(DeviceChoiceTest, AJobThatNamesOpenClTakesAllThatItReaches) {
  EXPECT_EQ(taken({cuda, radeon, host, pocl}, DeviceKind::kOpenCl), "pocl + radeon");
}

TEST_F(DeviceChoiceTest, AModelKeepsToTheFirstArchitectureOfItsKind) {
  const std::vector<Device> all = {cuda, radeon, host, pocl};
  EXPECT_EQ(taken(all, DeviceKind::kOpenCl, /*is_model=*/true), "radeon");
  EXPECT_EQ(taken(all, DeviceKind::kGpu, /*is_model=*/true), "cuda");
}

TEST_F(DeviceChoiceTest, AKindThatIsMissingSaysWhy) {
  const auto refusal = [](const std::vector<Device>& devices, DeviceKind kind) {
    return [=] { taken(devices, kind); };
  };
  constexpr Error::Kind kMissing = Error::Kind::kNoDevice;
  EXPECT_THAT(refusal({cuda, host}, DeviceKind::kOpenCl), test::throws(kMissing, "to run on: no driver"));
  EXPECT_THAT(refusal({host, pocl}, DeviceKind::kGpu), test::throws(kMissing, "no GPU"));
  EXPECT_THAT(refusal({radeon}, DeviceKind::kCpu), test::throws(kMissing, "only on its GPUs"));
  EXPECT_THAT(refusal({pocl}, DeviceKind::kCpu), test::throws(kMissing, "only through OpenCL"));
}

TEST_F(DeviceChoiceTest, AJobThatNamedOpenClNeverMovesToTheCpu) {
  Device single = radeon;
  single.doubles = false;
  Engine engine(test::disguised({single, host}), {});
  const Request pi{.samples = 1000, .device = DeviceKind::kOpenCl};
  EXPECT_EQ(test::submit(engine, pi)->last().device_kind, DeviceKind::kOpenCl);

  Request request = test::model_request("uniform(0, 1)", 1000);
  EXPECT_EQ(test::submit(engine, request)->last().device_kind, DeviceKind::kCpu);
  request.device = DeviceKind::kOpenCl;
  EXPECT_THAT([&] { test::submit(engine, request)->last(); },
              test::throws(Error::Kind::kNoDevice, "it has no doubles; the CPU can run this job"));
}

TEST_F(DeviceChoiceTest, AJobOnOpenClIsNotToldThatItRunsOnTheCpu) {
  Backends backends = test::disguised({pocl});
  backends.gpu_is_unusable = true;
  Engine engine(std::move(backends), {});
  EXPECT_THAT(test::submit(engine, {.samples = 100'000})->last().summary.warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace mcpi
