#include "gpu/opencl/choose.h"

#include <algorithm>
#include <iterator>

namespace mcpi::gpu::opencl {
namespace {

std::vector<Facts> gpus_besides(std::span<const Facts> devices, std::vector<Card> taken) {
  std::vector<Facts> gpus;
  for (const Facts& device : devices) {
    const auto is_twin = [&](const Card& card) { return may_be_twins(card, device.card); };
    if (!device.is_gpu || std::ranges::any_of(taken, is_twin)) continue;
    gpus.push_back(device);
    taken.push_back(device.card);
  }
  return gpus;
}

}  // namespace

Chosen choose(std::span<const Facts> listed, std::span<const Card> served, Wanted wanted) {
  std::vector<Facts> devices;
  std::ranges::copy_if(listed, std::back_inserter(devices), &Facts::doubles);
  std::ranges::remove_copy_if(listed, std::back_inserter(devices), &Facts::doubles);
  Chosen chosen{gpus_besides(devices, {served.begin(), served.end()})};
  if (!chosen.devices.empty() || wanted == Wanted::kGpus) return chosen;

  chosen = {gpus_besides(devices, {}), DeviceKind::kOpenCl};
  // Any others would be the same processor again.
  if (chosen.devices.empty() && !devices.empty()) chosen.devices = {devices.front()};
  return chosen;
}

}  // namespace mcpi::gpu::opencl
