// Keeps compiled kernels on disk, for later processes.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/model/disk_cache.h"
#include "gpu/model/nvrtc.h"

namespace mcpi::gpu {

// Thread-safe. A kernel is found only for the same source, headers, options and architecture, and while the
// NVRTC that made it is still installed, unchanged.
class KernelCache {
 public:
  using FindNvrtc = std::function<std::filesystem::path()>;

  // As for --kernel-cache: "on" for the user's own cache folder, "off", or another folder. A user with no
  // home has no cache.
  static std::optional<KernelCache> open(std::string_view setting);

  explicit KernelCache(std::filesystem::path folder, FindNvrtc find_nvrtc = nvrtc_file);

  // Does not load NVRTC.
  std::optional<std::string> find(const std::string& source, const std::string& architecture) const;

  void keep(const std::string& source, const std::string& architecture, const std::string& cubin) const;

 private:
  DiskCache disk_;
  FindNvrtc find_nvrtc_;
};

}  // namespace mcpi::gpu
