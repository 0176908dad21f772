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
  Tally operator()(const Slice& slice) const;

 private:
  Sampling sampling_;
  u32 dimensions_;
  u64 tile_;
  std::size_t results_;
  bool keeps_rows_;
  Interpreter interpreter_;
};

}  // namespace mcpi::cpu
