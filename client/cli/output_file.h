// A file that is replaced whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace mcpi::cli {

class OutputFile {
 public:
  // Throws std::invalid_argument if the file could not be written, so that no work is wasted. It changes
  // nothing.
  explicit OutputFile(std::string path);

  const std::string& path() const { return path_; }
  bool exists() const { return std::filesystem::exists(target_); }

  // Throws std::system_error, and then the old contents are still there.
  void write(std::string_view contents) const;

 private:
  void write_draft(std::string_view contents) const;

  std::string path_;
  std::filesystem::path target_;  // With links followed, so that a link stays one.
  std::filesystem::path draft_;
};

}  // namespace mcpi::cli
