// The file behind --checkpoint: an mcpi.v1.Checkpoint message, as JSON.
#pragma once

#include <chrono>
#include <string>

#include "client/cli/output_file.h"

namespace mcpi::cli {

class Checkpoint {
 public:
  // Reads the file, if there is one. Throws std::invalid_argument if it is not a checkpoint, or cannot be
  // written.
  explicit Checkpoint(std::string path);

  const std::string& path() const { return file_.path(); }

  // Empty for a new file. The server checks what is inside.
  const std::string& state() const { return state_; }

  // Saves the first state at once, and then about one a second.
  void offer(const std::string& state);

  void save(const std::string& state);

 private:
  OutputFile file_;
  std::string state_;
  std::chrono::steady_clock::time_point next_save_;
};

}  // namespace mcpi::cli
