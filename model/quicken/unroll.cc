#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

#include "model/ir/arithmetic.h"
#include "model/ir/walk.h"
#include "model/quicken/passes.h"

namespace mcpi::model {
namespace {

// Each instruction that is written out adds about 2 us to the start of every job, and of every pilot's stage.
constexpr double kLongestUnrolled = 160;
constexpr double kFoldedShare = 0.125;  // Of that, for a uniform one, which will mostly vanish.
constexpr std::size_t kLongestProgram = 2048;

// Goes through the code as a sample would, except that it takes a loop that stays only once.
class Unroller {
 public:
  Unroller(const Program& old, std::span<const double> values)
      : old_(old),
        values_(values),
        partner_(match_loops(old.code)),
        first_write_(old.registers.size()),
        renamed_(old.registers.size(), kNoRegister) {
    for (int at = static_cast<int>(old.code.size()) - 1; at >= 0; --at) {
      if (old.code[at].out != kNoRegister) first_write_[old.code[at].out] = at;
    }
  }

  // The instructions that a loop would come to, on average, or infinity if it must stay.
  double unrolled_length(int loop) const {
    double in_a_sample = 0;
    std::vector<int> passes;
    for (const Instruction& step : std::span(old_.code).first(partner_[loop]).subspan(loop)) {
      // A draw that became fixed would have a table made for each pass.
      if (step.op == Op::kLeave || info(step.op).tabulate != nullptr) return kInfinity;
      if (step.op == Op::kLoop) passes.push_back(step.passes);
      if (step.op == Op::kEnd) passes.pop_back();
      const bool varies = step.out == kNoRegister || old_.registers[step.out] == Type::kVarying;
      in_a_sample += passes.back() * (varies ? 1 : kFoldedShare);
    }
    return in_a_sample * old_.code[loop].n / std::max(old_.code[loop].passes, 1);
  }

  Program write() && {
    follow(0, static_cast<int>(old_.code.size()));
    Program program = old_;
    program.code = std::move(preamble_);
    program.code.insert(program.code.end(), code_.begin(), code_.end());
    program.registers.assign(known_.size(), Type::kVarying);
    program.variables.clear();
    for (Result& result : program.results) result.value = now(result.value);
    return program;
  }

 private:
  Register now(Register old) const { return old == kNoRegister ? kNoRegister : renamed_[old]; }
  std::optional<double> known(Register old) const { return old == kNoRegister ? 0 : known_[renamed_[old]]; }

  Register new_register(std::optional<double> number = {}) {
    known_.push_back(number);
    return static_cast<Register>(known_.size()) - 1;
  }

  Register literal(double number) {
    const auto [entry, added] = literals_.try_emplace(std::bit_cast<u64>(number));
    if (added) {
      entry->second = new_register(number);
      preamble_.push_back({.op = Op::kLiteral, .out = entry->second, .number = number});
    }
    return entry->second;
  }

  void emit(Instruction step) {
    for (Register* id : {&step.a, &step.b, &step.c}) *id = now(*id);
    if (step.out != kNoRegister) {
      if (!carried_.contains(step.out))
        renamed_[step.out] =
            new_register(step.op == Op::kValue ? std::optional(values_[step.n]) : std::nullopt);
      step.out = renamed_[step.out];
    }
    (step.op == Op::kValue ? preamble_ : code_).push_back(step);
  }

  void follow(int begin, int end) {
    for (int at = begin; at < end; ++at) {
      const Instruction& step = old_.code[at];
      if (step.op == Op::kLoop) {
        follow_loop(std::exchange(at, partner_[at]));
      } else if (const std::optional<Register> same = already_in(step)) {
        renamed_[step.out] = *same;
      } else {
        emit(step);
        note_cells(step);
      }
    }
  }

  // A register that holds what the instruction would give.
  std::optional<Register> already_in(const Instruction& step) {
    if (step.op == Op::kLiteral) return literal(step.number);
    if (step.op == Op::kCopy) {
      const auto may_change = [&](Register old) { return old == step.out || now(old) == now(step.a); };
      return std::ranges::any_of(carried_, may_change) ? std::nullopt : std::optional(now(step.a));
    }
    const std::optional<double> a = known(step.a);
    const std::optional<double> b = known(step.b);
    const std::optional<double> c = known(step.c);
    if (!a || !b || !c) return std::nullopt;
    if (info(step.op).form == Form::kArithmetic) return literal(calculate(step.op, *a, *b, *c));
    // In a loop that makes no pass, nothing has checked the index.
    if (step.op != Op::kLoad || std::isnan(checked_index(*a + 1, old_.tables[step.n].size)))
      return std::nullopt;
    const auto cell = static_cast<int>(*a);
    if (const Table& table = old_.tables[step.n]; !table.writable)
      return literal(values_[table.offset + cell]);
    const auto found = cells_.find({step.n, cell});
    return found == cells_.end() ? std::nullopt : std::optional(found->second);
  }

  void note_cells(const Instruction& step) {
    if (const std::optional<double> cell = known(step.a); cell && step.op == Op::kStore) {
      cells_[{step.n, static_cast<int>(*cell)}] = now(step.b);
    } else if (step.op == Op::kStore || step.op == Op::kCopy || step.op == Op::kLoop || step.op == Op::kEnd) {
      cells_.clear();
    }
  }

  void follow_loop(int at) {
    const Instruction& loop = old_.code[at];
    const std::optional<double> first = known(loop.a);
    const std::optional<double> last = known(loop.b);
    if (first && last && unrolled_length(at) <= kLongestUnrolled && code_.size() < kLongestProgram) {
      for (int pass = 0; *first + pass <= *last; ++pass) {
        renamed_[loop.out] = literal(*first + pass);
        follow(at + 1, partner_[at]);
      }
      return;
    }

    // What it carries gets registers of its own.
    const std::set<Register> outer = carried_;
    for (const Instruction& step : std::span(old_.code).first(partner_[at]).subspan(at)) {
      if (step.op != Op::kCopy || first_write_[step.out] > at || carried_.contains(step.out)) continue;
      emit({.op = Op::kCopy, .out = step.out, .a = step.out, .where = step.where});
      carried_.insert(step.out);
    }
    emit(loop);
    note_cells(loop);
    follow(at + 1, partner_[at] + 1);
    carried_ = outer;
  }

  const Program& old_;
  std::span<const double> values_;
  std::vector<int> partner_;
  std::vector<int> first_write_;   // By old register,
  std::vector<Register> renamed_;  // and the new one that stands for it at this point.
  std::set<Register> carried_;     // The old registers that the open loops carry.

  std::vector<std::optional<double>> known_;  // By new register.
  std::map<u64, Register> literals_;
  std::map<std::pair<int, int>, Register> cells_;  // By table and index: what was last stored there.
  std::vector<Instruction> preamble_;
  std::vector<Instruction> code_;
};

}  // namespace

std::optional<Program> unroll(const Program& program, Workspace& workspace) {
  if (program.code.size() >= kLongestProgram) return std::nullopt;
  Unroller unroller(program, workspace.values());
  for (int at = 0; at < std::ssize(program.code); ++at) {
    if (program.code[at].op == Op::kLoop && unroller.unrolled_length(at) <= kLongestUnrolled)
      return std::move(unroller).write();
  }
  return std::nullopt;
}

}  // namespace mcpi::model
