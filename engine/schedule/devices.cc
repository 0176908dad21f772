#include "engine/schedule/devices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace mcpi {
namespace {

bool serves_kind(const Device& device, DeviceKind kind) {
  return kind == DeviceKind::kOpenCl ? device.is_opencl() : device.kind == kind;
}

DeviceKind default_kind(const Backends& backends) {
  if (has_device(backends, DeviceKind::kGpu)) return DeviceKind::kGpu;
  return has_device(backends, DeviceKind::kCpu) ? DeviceKind::kCpu : DeviceKind::kOpenCl;
}

}  // namespace

bool has_device(const Backends& backends, DeviceKind kind) {
  return std::ranges::any_of(backends.list,
                             [&](const auto& backend) { return serves_kind(backend->device(), kind); });
}

bool is_on_request(const Device& device, const Backends& backends) {
  return device.kind == DeviceKind::kOpenCl && default_kind(backends) != DeviceKind::kOpenCl;
}

void fail_for_want_of(const Backends& backends, DeviceKind kind) {
  if (kind == DeviceKind::kGpu)
    fail(Error::Kind::kNoDevice, "there is no GPU to run on: {}", backends.why_no_gpu);
  if (kind == DeviceKind::kOpenCl) {
    fail(Error::Kind::kNoDevice, "there is no OpenCL device to run on: {}", backends.why_no_opencl);
  }
  fail(Error::Kind::kNoDevice, "this server runs jobs only {}",
       has_device(backends, DeviceKind::kGpu) ? "on its GPUs" : "through OpenCL");
}

bool takes_part(const Device& device, const Device& combined, bool is_model) {
  return serves_kind(device, combined.kind) && (!is_model || device.architecture == combined.architecture);
}

Device combined_device(const Backends& backends, std::optional<DeviceKind> kind, bool is_model) {
  Device combined{.kind = kind.value_or(default_kind(backends)), .slots = 0};

  std::map<std::string, int> counts;
  for (const auto& backend : backends.list) {
    const Device& device = backend->device();
    if (counts.empty()) combined.architecture = device.architecture;
    if (!takes_part(device, combined, is_model)) continue;
    combined.slots += device.slots;
    combined.workers = std::max(combined.workers, device.workers);
    ++counts[device.name];
  }
  if (counts.empty()) fail_for_want_of(backends, combined.kind);

  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts)
    names.push_back(count == 1 ? name : fmt::format("{} x {}", count, name));
  combined.name = fmt::to_string(fmt::join(names, " + "));
  return combined;
}

}  // namespace mcpi
