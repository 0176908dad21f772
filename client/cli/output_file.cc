#include "client/cli/output_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <system_error>

namespace mcpi::cli {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  try {
    target_ = fs::weakly_canonical(path_);
    draft_ = fmt::format("{}.{}.tmp", target_.string(), getpid());
    if (exists() && !fs::is_regular_file(target_)) {
      throw std::invalid_argument(fmt::format("cannot write {}: it is not a regular file", path_));
    }
    if (exists() && access(target_.c_str(), W_OK) != 0)
      throw std::system_error(errno, std::generic_category());
    write_draft("");
    fs::remove(draft_);
  } catch (const std::system_error& error) {
    throw std::invalid_argument(fmt::format("cannot write {}: {}", path_, error.code().message()));
  }
}

void OutputFile::write(std::string_view contents) const {
  try {
    write_draft(contents);
    if (exists()) fs::permissions(draft_, fs::status(target_).permissions());
    fs::rename(draft_, target_);
  } catch (const std::system_error& error) {
    std::remove(draft_.c_str());
    throw std::system_error(error.code(), "cannot write " + path_);
  }
}

void OutputFile::write_draft(std::string_view contents) const {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(draft_.c_str(), "w"), std::fclose);
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace mcpi::cli
