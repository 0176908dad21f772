// The file behind --checkpoint: an mcpi.v1.Checkpoint message, as JSON.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "client/cli/output_file.h"
#include "mcpi/v1/checkpoint.pb.h"

namespace mcpi::cli {

class Checkpoint {
 public:
  enum class Of : std::uint8_t { kRun, kSweep };

  // Reads the file, if there is one. Throws std::invalid_argument if it is not a checkpoint of that kind, or
  // cannot be written.
  Checkpoint(std::string path, Of kind);

  const std::string& path() const { return file_.path(); }

  // Empty for a new file. The server checks what is inside a state.
  const std::string& state() const { return contents_.state(); }
  const v1::SavedSweep& sweep() const { return contents_.sweep(); }

  // Changes reach the file with the next offer or save.
  void set_state(const std::string& state);
  v1::SavedSweep& change_sweep();

  // Saves the first change at once, and then about one a second. It only tells of a failure: a full disk is
  // no reason to throw the work away.
  void offer();

  // Throws std::system_error.
  void save();

 private:
  OutputFile file_;
  v1::Checkpoint contents_;
  bool changed_ = false;
  bool failing_ = false;
  std::chrono::steady_clock::time_point next_save_;
};

}  // namespace mcpi::cli
