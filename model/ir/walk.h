// The order in which a sample runs a program's instructions, if it leaves no loop early.
#pragma once

#include <span>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

// By instruction: the position of a kLoop's kEnd, and of a kEnd's kLoop.
inline std::vector<int> match_loops(std::span<const Instruction> code) {
  std::vector<int> partner(code.size());
  std::vector<int> open;
  for (int at = 0; at < std::ssize(code); ++at) {
    if (code[at].op == Op::kLoop) open.push_back(at);
    if (code[at].op == Op::kEnd) {
      partner[at] = open.back();
      partner[open.back()] = at;
      open.pop_back();
    }
  }
  return partner;
}

// Calls run(position) for each instruction in its turn: for a kLoop before its bounds are read, and for a
// kEnd after each pass. The machine keeps the registers, so read(register) gives a bound or a counter, and
// count(register, number) sets the counter at the start of a pass.
template <class Run, class Read, class Count>
void walk(std::span<const Instruction> code, std::span<const int> partner, Run run, Read read, Count count) {
  for (int at = 0; at < std::ssize(code); ++at) {
    run(at);
    const Op op = code[at].op;
    if (op != Op::kLoop && op != Op::kEnd) continue;
    const int start = op == Op::kLoop ? at : partner[at];
    const Instruction& loop = code[start];
    const double next = op == Op::kLoop ? read(loop.a) : read(loop.out) + 1;
    if (next <= read(loop.b)) {
      count(loop.out, next);
      at = start;
    } else {
      at = partner[start];
    }
  }
}

}  // namespace mcpi::model
