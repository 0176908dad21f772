// A folder of values by key, which processes of one user share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace mcpi::gpu {

// Nothing here fails: a value that is damaged, or could not be written, is missing. A folder that another
// user could write to is left alone. Any threads and processes may use one folder together.
class DiskCache {
 public:
  // The first write makes the folder. Past `max_bytes`, the values that were used longest ago go.
  DiskCache(std::filesystem::path folder, std::uintmax_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  std::optional<std::string> read(std::string_view key) const;
  void write(std::string_view key, std::string_view value) const;

 private:
  bool is_private() const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_;
};

}  // namespace mcpi::gpu
