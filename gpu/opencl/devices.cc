#include "gpu/opencl/devices.h"

#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <csignal>

#include "gpu/opencl/api.h"
#include "gpu/opencl/device/launch.h"

namespace mcpi::gpu::opencl {
namespace {

constexpr cl_device_info kPciBusInfo = 0x410F;  // Of cl_khr_pci_bus_info, which older headers lack.

// PoCL and its LLVM take over most signals once they are asked for their devices. Those are the program's.
class KeptSignalHandlers {
 public:
  KeptSignalHandlers() {
    for (int number = 1; number < NSIG; ++number) sigaction(number, nullptr, &before_.at(number));
  }

  ~KeptSignalHandlers() {
    for (int number = 1; number < NSIG; ++number) {
      struct sigaction now{};
      sigaction(number, nullptr, &now);
      if (now.sa_handler != before_[number].sa_handler) sigaction(number, &before_[number], nullptr);
    }
  }

  KeptSignalHandlers(const KeptSignalHandlers&) = delete;
  KeptSignalHandlers& operator=(const KeptSignalHandlers&) = delete;

 private:
  std::array<struct sigaction, NSIG> before_{};
};

std::string trimmed(const std::string& text) { return boost::trim_copy(text.substr(0, text.find('\0'))); }

Facts facts_of(const cl::Platform& platform, int place, const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto has = [&](std::string_view extension) {
    return extensions.find(extension) != std::string::npos;
  };
  Facts facts{.handle = device(),
              .card = {place, device.getInfo<CL_DEVICE_VENDOR_ID>()},
              .platform = trimmed(platform.getInfo<CL_PLATFORM_NAME>()),
              .name = trimmed(device.getInfo<CL_DEVICE_NAME>()),
              .driver = trimmed(device.getInfo<CL_DRIVER_VERSION>()),
              // A simulator claims every type.
              .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) ==
                        CL_DEVICE_TYPE_GPU,
              .doubles = has("cl_khr_fp64"),
              .wide_atomics = has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics"),
              .exact_division =
                  (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
              .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
              .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
              .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()};
  if (has("cl_khr_pci_bus_info")) {
    std::array<cl_uint, 4> address{};
    device.getInfo(kPciBusInfo, &address);
    facts.card.address = {address[0], address[1], address[2]};
  }
  return facts;
}

// What keeps the device from running the kernels, or nothing.
std::string_view lack_of(const cl::Device& device) {
  if (!device.getInfo<CL_DEVICE_AVAILABLE>()) return "is not available";
  if (!device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>()) return "has no compiler";
  if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() < "OpenCL C 1.2") return "is older than OpenCL C 1.2";
  if (device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() < kMostItems) return "has too small work-groups";
  return "";
}

void add_devices(const cl::Platform& platform, int place, Listing& listing) {
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  for (const cl::Device& device : devices) {
    const Facts facts = facts_of(platform, place, device);
    if (const std::string_view lack = lack_of(device); lack.empty()) {
      listing.devices.push_back(facts);
    } else {
      listing.why_none = fmt::format("{} {}", facts.name, lack);
    }
  }
}

}  // namespace

Listing list_devices() {
  const KeptSignalHandlers kept;
  Listing listing{
      .why_none = "no OpenCL driver shows a device; install your GPU's, or PoCL for the CPU, and see clinfo"};
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const Error& no_library) {
    listing.why_none = no_library.what();
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR)
      listing.why_none = error_of(error, "loading its drivers").what();
  }
  // One broken driver hides no other's devices.
  for (int place = 0; const cl::Platform& platform : platforms) {
    try {
      add_devices(platform, place++, listing);
    } catch (const Error& no_function) {
      listing.why_none = no_function.what();
    } catch (const cl::Error& error) {
      if (error.err() != CL_DEVICE_NOT_FOUND)
        listing.why_none = error_of(error, "listing its devices").what();
    }
  }
  return listing;
}

}  // namespace mcpi::gpu::opencl
