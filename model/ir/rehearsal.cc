#include "model/ir/rehearsal.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/ir/arithmetic.h"

namespace mcpi::model {
namespace {

bool is_whole_within(double number, double limit) {
  return std::abs(number) <= limit && number == std::floor(number);
}

class Rehearser {
 public:
  Rehearser(Program& program, const std::vector<bool>& wanted, Workspace& workspace, Rehearsal& found)
      : program_(program),
        wanted_(wanted),
        workspace_(workspace),
        found_(found),
        numbers_(wanted.size()),
        ends_(match_loops(program.code)) {}

  // A message about a limit points at `blamed`, the outermost loop, if there is one.
  void run(std::size_t begin, std::size_t end, const Instruction* blamed) {
    for (std::size_t at = begin; at < end; ++at) {
      const Instruction& step = program_.code[at];
      if (step.op == Op::kNext) ++program_.dimension;
      check_limits(blamed != nullptr ? *blamed : step);
      if (step.op == Op::kLoop) {
        loop(at, blamed != nullptr ? *blamed : step);
        at = ends_[at];
      } else if (step.out != kNoRegister && wanted_[step.out]) {
        numbers_[step.out] = work_out(step);
        if (!is_whole_within(numbers_[step.out], std::numeric_limits<int>::max()))
          found_.fits_integer[step.out] = false;
      }
    }
  }

 private:
  double read(Register id) const { return id == kNoRegister ? 0 : numbers_[id]; }

  void check_limits(const Instruction& blamed) {
    if (++cost_ > kMaxCost) {
      workspace_.at(blamed.where).refuse("a sample takes more than the limit of {} operations", kMaxCost);
    }
    if (program_.dimension > kMaxDimension) {
      workspace_.at(blamed.where)
          .refuse("a sample takes more than the limit of {} draws and variables", kMaxDimension);
    }
  }

  // The body runs with its kEnd, so that even an empty one has a cost.
  void loop(std::size_t at, const Instruction& blamed) {
    Instruction& step = program_.code[at];
    check_loop_bound(workspace_.at(step.where), read(step.a));
    check_loop_bound(workspace_, read(step.b));
    const int first = static_cast<int>(read(step.a));
    const int last = static_cast<int>(read(step.b));
    step.n = std::max(step.n, last - first + 1);
    for (int i = first; i <= last; ++i) {
      numbers_[step.out] = i;
      ++found_.passes[step.out];
      run(at + 1, ends_[at] + 1, &blamed);
    }
  }

  double work_out(const Instruction& step) {
    switch (step.op) {
      case Op::kLiteral: return step.number;
      case Op::kValue: return workspace_.values()[step.n];
      case Op::kLoad:
        return workspace_.values()[program_.tables[step.n].offset + static_cast<int>(read(step.a))];
      case Op::kIndex: break;
      default: return calculate(step.op, read(step.a), read(step.b), read(step.c));
    }
    const double index = checked_index(read(step.a), step.n);
    if (std::isnan(index)) {
      workspace_.at(step.where)
          .refuse("this index reaches {}, but must be a whole number from 1 to {}", read(step.a), step.n);
    }
    return index;
  }

  Program& program_;
  const std::vector<bool>& wanted_;
  Workspace& workspace_;
  Rehearsal& found_;
  std::vector<double> numbers_;
  std::vector<int> ends_;  // For each kLoop, where its kEnd is.
  int cost_ = 0;
};

}  // namespace

void check_loop_bound(const Workspace& workspace, double bound) {
  if (!is_whole_within(bound, kMaxLoopBound)) {
    workspace.refuse("a loop's bound is {}, but must be a whole number within the limit of {}", bound,
                     kMaxLoopBound);
  }
}

Rehearsal::Rehearsal(Program& program, const std::vector<bool>& wanted, Workspace& workspace)
    : fits_integer(wanted.size(), true), passes(wanted.size()) {
  Rehearser(program, wanted, workspace, *this).run(0, program.code.size(), nullptr);
}

}  // namespace mcpi::model
