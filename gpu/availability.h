// Whether a machine's GPUs can be used, and what to install if they can't. None of this needs CUDA.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace mcpi::gpu {

// Whether an NVIDIA GPU is plugged in, with or without a driver.
bool has_nvidia_card(const std::filesystem::path& pci_devices = "/sys/bus/pci/devices");

// Why a driver can't run a build, if it can't. Each is given by its release of CUDA, as in 12090 for 12.9. A
// missing driver's is 0.
std::optional<std::string> driver_fault(int driver, int build);

}  // namespace mcpi::gpu
