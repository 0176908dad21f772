#include "gpu/model/disk_cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <tuple>
#include <vector>

namespace mcpi::gpu {
namespace {

namespace fs = std::filesystem;

// A file is named by its key's digest. It holds the digest of that name and the value, and then the value.
constexpr std::string_view kExtension = ".mcpi";
constexpr std::size_t kDigestLength = std::size_t{2} * SHA256_DIGEST_LENGTH;

std::string digest_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string contents_for(const std::string& name, std::string_view value) {
  return digest_of(name + std::string(value)).append(value);
}

void make_private_folders(const fs::path& folder) {
  fs::path made;
  for (const fs::path& part : folder) mkdir((made /= part).c_str(), S_IRWXU);
}

}  // namespace

std::optional<std::string> DiskCache::read(std::string_view key) const {
  const std::string name = digest_of(key).append(kExtension);
  const fs::path file = folder_ / name;
  std::error_code ignored;
  if (!is_private() || fs::file_size(file, ignored) > max_bytes_) return std::nullopt;

  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  std::string value = contents.str().erase(0, kDigestLength);
  if (contents.view() != contents_for(name, value)) return std::nullopt;
  fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  return value;
}

// A reader sees the old file or the new one, and never part of either.
void DiskCache::write(std::string_view key, std::string_view value) const {
  make_private_folders(folder_);
  if (!is_private()) return;
  std::string draft = folder_ / fmt::format("XXXXXX{}", kExtension);
  const int file = mkostemps(draft.data(), kExtension.size(), O_CLOEXEC);
  if (file < 0) return;

  const std::string name = digest_of(key).append(kExtension);
  const std::string contents = contents_for(name, value);
  const bool is_whole = ::write(file, contents.data(), contents.size()) == std::ssize(contents);
  close(file);
  if (!is_whole || rename(draft.c_str(), (folder_ / name).c_str()) != 0) unlink(draft.c_str());
  trim();
}

bool DiskCache::is_private() const {
  struct stat status{};
  return stat(folder_.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// A draft that a killed process left behind goes in its turn.
void DiskCache::trim() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code failed;
  for (fs::directory_iterator at(folder_, failed); at != fs::directory_iterator(); at.increment(failed)) {
    std::error_code gone;
    const std::uintmax_t size = at->file_size(gone);
    if (!gone && at->path().extension() == kExtension)
      files.emplace_back(at->last_write_time(gone), size, *at);
  }
  std::ranges::sort(files, std::greater());
  for (std::uintmax_t kept = 0; const auto& [used, size, file] : files) {
    kept += size;
    if (kept > max_bytes_) unlink(file.c_str());
  }
}

}  // namespace mcpi::gpu
