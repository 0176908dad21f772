// A program's chains of arithmetic, as loops in AVX2 or AVX-512.
//
// They give the same bits as the kernels that they stand for, so a batch may do without them. It does on
// older processors, and where the system forbids new code. The code holds no number from the model.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/precision.h"
#include "cpu/model/bound_program.h"

namespace mcpi::cpu {

class MachineCode {
 public:
  // Takes the rows' addresses, the uniform numbers by register, and the bytes at work in a row.
  using Loop = void (*)(const void* rows, const double* uniforms, std::size_t bytes);

  MachineCode() = default;
  MachineCode(const BoundProgram& bound, Precision precision);

  // These take an instruction's position. A chain's loop belongs to the last of its instructions.
  bool covers(int at) const { return !covered_.empty() && covered_[at]; }
  Loop loop(int at) const { return loops_.empty() ? nullptr : loops_[at]; }

 private:
  std::shared_ptr<const void> memory_;
  std::vector<bool> covered_;
  std::vector<Loop> loops_;
};

}  // namespace mcpi::cpu
