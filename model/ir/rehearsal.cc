#include "model/ir/rehearsal.h"

#include <algorithm>
#include <cmath>

#include "model/ir/arithmetic.h"
#include "model/ir/walk.h"

namespace mcpi::model {
namespace {

class Rehearser {
 public:
  Rehearser(const Program& program, const std::vector<bool>& wanted, Workspace& workspace, Rehearsal& found)
      : program_(program),
        wanted_(wanted),
        workspace_(workspace),
        found_(found),
        numbers_(wanted.size()),
        pass_starts_(wanted.size()),
        partner_(match_loops(program.code)) {}

  void run() {
    const auto count = [this](Register counter, double number) {
      numbers_[counter] = number;
      ++found_.passes[counter];
      pass_starts_[counter] = dimension_;
    };
    walk(
        program_.code, partner_, [this](int at) { rehearse(at); }, [this](Register id) { return read(id); },
        count);
  }

 private:
  double read(Register id) const { return id == kNoRegister ? 0 : numbers_[id]; }

  void rehearse(int at) {
    const Instruction& step = program_.code[at];
    if (step.op == Op::kNext) ++dimension_;
    if (program_.code[blamed_].op != Op::kLoop || at > partner_[blamed_]) blamed_ = at;
    check_limits(program_.code[blamed_]);
    if (step.op == Op::kLoop) {
      check_loop_bound(workspace_.at(step.where), read(step.a));
      check_loop_bound(workspace_, read(step.b));
      int& most = found_.most_passes[step.out];
      most = std::max(most, static_cast<int>(read(step.b) - read(step.a)) + 1);
    } else if (step.op == Op::kEnd) {
      count_coordinates(program_.code[partner_[at]].out);
    } else if (step.out != kNoRegister && wanted_[step.out]) {
      numbers_[step.out] = work_out(step);
      if (!fits_integer(numbers_[step.out])) found_.fits_integer[step.out] = false;
    }
  }

  void count_coordinates(Register counter) {
    const int taken = dimension_ - pass_starts_[counter];
    std::optional<int>& each = found_.coordinates[counter];
    each = found_.passes[counter] == 1 || each == taken ? std::optional(taken) : std::nullopt;
  }

  void check_limits(const Instruction& blamed) {
    if (++cost_ > kMaxCost) {
      workspace_.at(blamed.where).refuse("a sample takes more than the limit of {} operations", kMaxCost);
    }
    if (dimension_ > kMaxDimension) {
      workspace_.at(blamed.where)
          .refuse("a sample takes more than the limit of {} draws and variables", kMaxDimension);
    }
  }

  double work_out(const Instruction& step) {
    if (step.op == Op::kIndex) return index_from_zero(step);
    if (step.op == Op::kLoad)
      return workspace_.values()[program_.tables[step.n].offset + static_cast<int>(read(step.a))];
    return plain_value(step, workspace_.values(), [this](Register id) { return read(id); });
  }

  double index_from_zero(const Instruction& step) {
    const double index = checked_index(read(step.a), step.n);
    if (std::isnan(index)) {
      workspace_.at(step.where)
          .refuse("this index reaches {}, but must be a whole number from 1 to {}", read(step.a), step.n);
    }
    return index;
  }

  const Program& program_;
  const std::vector<bool>& wanted_;
  Workspace& workspace_;
  Rehearsal& found_;
  std::vector<double> numbers_;
  std::vector<int> pass_starts_;  // By counter: the dimension when its latest pass began.
  std::vector<int> partner_;
  int blamed_ = 0;  // Where a message about a limit points: at the outermost loop, if there is one.
  int cost_ = 0;
  int dimension_ = 0;
};

}  // namespace

void check_loop_bound(const Workspace& workspace, double bound) {
  if (!is_whole_within(bound, kMaxLoopBound)) {
    workspace.refuse("a loop's bound is {}, but must be a whole number within the limit of {}", bound,
                     kMaxLoopBound);
  }
}

Rehearsal::Rehearsal(const Program& program, const std::vector<bool>& wanted, Workspace& workspace)
    : fits_integer(wanted.size(), true),
      passes(wanted.size()),
      most_passes(wanted.size()),
      coordinates(wanted.size()) {
  Rehearser(program, wanted, workspace, *this).run();
}

}  // namespace mcpi::model
