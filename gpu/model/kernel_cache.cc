#include "gpu/model/kernel_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>

#include "gpu/model/embedded_headers.h"

namespace mcpi::gpu {
namespace {

constexpr std::uintmax_t kMaxCacheBytes = 128 << 20;  // Some thousands of usual kernels.

std::string variable_or_empty(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): mcpi sets none.
  return value == nullptr ? "" : value;
}

// Only loading NVRTC tells which file it is, and that takes longer than all the rest of a hit. So the cache
// also keeps the answer, under what the search depends on.
std::string key_of_search() {
  std::error_code ignored;
  return fmt::format("NVRTC for {} on {}", std::filesystem::read_symlink("/proc/self/exe", ignored).string(),
                     variable_or_empty("LD_LIBRARY_PATH"));
}

std::string key_of_kernel(const std::filesystem::path& nvrtc, const std::string& source,
                          const std::string& architecture) {
  std::error_code ignored;  // A file that is gone has a size and a time unlike any other's.
  std::string key =
      fmt::format("{}\n{} {}\n{} {}\n", nvrtc.string(), std::filesystem::file_size(nvrtc, ignored),
                  std::filesystem::last_write_time(nvrtc, ignored).time_since_epoch().count(), architecture,
                  fmt::join(kNvrtcOptions, " "));
  for (const EmbeddedHeader& header : embedded_headers()) key.append(header.name).append(header.text);
  return key + source;
}

}  // namespace

std::optional<KernelCache> KernelCache::open(std::string_view setting) {
  if (setting == "off") return std::nullopt;
  if (setting != "on" && !setting.empty()) return KernelCache(setting);
  std::filesystem::path caches = variable_or_empty("XDG_CACHE_HOME");
  if (!caches.is_absolute()) caches = std::filesystem::path(variable_or_empty("HOME")) / ".cache";
  return caches.is_absolute() ? std::optional(KernelCache(caches / "mcpi" / "kernels")) : std::nullopt;
}

KernelCache::KernelCache(std::filesystem::path folder, FindNvrtc find_nvrtc)
    : disk_(std::move(folder), kMaxCacheBytes), find_nvrtc_(std::move(find_nvrtc)) {}

std::optional<std::string> KernelCache::find(const std::string& source,
                                             const std::string& architecture) const {
  const std::optional<std::string> nvrtc = disk_.read(key_of_search());
  return nvrtc ? disk_.read(key_of_kernel(*nvrtc, source, architecture)) : std::nullopt;
}

void KernelCache::keep(const std::string& source, const std::string& architecture,
                       const std::string& cubin) const {
  const std::filesystem::path nvrtc = find_nvrtc_();
  disk_.write(key_of_kernel(nvrtc, source, architecture), cubin);
  disk_.write(key_of_search(), nvrtc.native());
}

}  // namespace mcpi::gpu
