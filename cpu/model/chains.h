// Finds the runs of arithmetic that one loop over a batch can do, with their numbers kept in registers.
#pragma once

#include <vector>

#include "cpu/model/row_layout.h"
#include "model/ir/program.h"

namespace mcpi::cpu {

// It runs in the place of its last instruction. Any others that lie among its own may go first.
struct Chain {
  std::vector<int> steps;                 // Positions in the code.
  std::vector<int> rows;                  // All that it reads or writes,
  std::vector<int> loaded;                // those that it reads first,
  std::vector<int> stored;                // and those that it leaves a needed number in.
  std::vector<model::Register> uniforms;  // That it reads.
};

// What a machine can put in one chain.
struct ChainLimits {
  bool (*takes)(model::Op op);
  std::size_t rows;
  std::size_t rows_and_uniforms;
};

// Each has at least two instructions.
std::vector<Chain> find_chains(const model::Program& program, const RowLayout& layout, ChainLimits limits);

}  // namespace mcpi::cpu
