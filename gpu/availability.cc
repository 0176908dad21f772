#include "gpu/availability.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace mcpi::gpu {
namespace {

std::string first_word(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

}  // namespace

bool has_nvidia_card(const std::filesystem::path& pci_devices) {
  std::error_code unreadable;  // It then lists nothing.
  return std::ranges::any_of(std::filesystem::directory_iterator(pci_devices, unreadable),
                             [](const auto& device) {
                               // Class 3 is that of displays. NVIDIA also makes bridges and sound devices.
                               return first_word(device.path() / "vendor") == "0x10de" &&
                                      first_word(device.path() / "class").starts_with("0x03");
                             });
}

std::optional<std::string> driver_fault(int driver, int build) {
  if (driver / 1000 >= build / 1000) return std::nullopt;  // Any of the same major release will do.
  const int needed = build < 13000 ? 525 : 580;
  if (driver == 0) {
    return fmt::format("no NVIDIA driver is installed; install {} or later, or give this container the GPU",
                       needed);
  }
  return fmt::format(
      "the NVIDIA driver is for CUDA {}.{}, and this build of mcpi needs CUDA {}; install driver {} or "
      "later{}",
      driver / 1000, driver % 1000 / 10, build / 1000, needed,
      driver >= 12000 ? ", or mcpi's wheel, which needs only CUDA 12" : "");
}

}  // namespace mcpi::gpu
