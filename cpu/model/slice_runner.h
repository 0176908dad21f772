// Turns a slice of a model's samples into its tally.
#pragma once

#include "cpu/model/interpreter.h"
#include "engine/backend.h"

namespace mcpi::cpu {

// Immutable, so threads may share one.
class SliceRunner {
 public:
  explicit SliceRunner(const Problem& problem);

  // Works on the calling thread, and leaves the tally's time unset.
  Tally operator()(const Slice& slice, const std::stop_token& stop = {}) const;

 private:
  Problem problem_;
  Interpreter interpreter_;
};

}  // namespace mcpi::cpu
