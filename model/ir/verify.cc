#include "model/ir/verify.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/bins/bins.h"
#include "core/error.h"
#include "model/ir/arithmetic.h"
#include "model/ir/work.h"
#include "model/limits.h"

namespace mcpi::model {
namespace {

void require(bool kept, std::string_view breach) {
  if (!kept) fail(Error::Kind::kFailed, "the program is not legal: it has {}", breach);
}

bool is_below(int index, std::int64_t count) { return index >= 0 && index < count; }

// Reads the code once, from top to bottom.
class CodeChecker {
 public:
  explicit CodeChecker(const Program& program) : program_(program), states_(program.registers.size()) {
    for (const Instruction& step : program.code) {
      require(static_cast<std::size_t>(step.op) < kOperations.size(), "an unknown operation");
      check_operands(step);
      check_form(step);
      if (info(step.op).writes_register()) write(step);
      ++at_;
    }
    require(loops_.empty(), "a loop without an end");
  }

  bool is_set(Register id) const { return is_below(id, std::ssize(states_)) && states_[id] == State::kSet; }

 private:
  // A loop may make no pass, so what is first set in it ends with it.
  enum class State : std::uint8_t { kUnset, kSet, kEnded };

  struct OpenLoop {
    const Instruction* start;
    std::size_t set_before;
  };

  void expect(bool kept, std::string_view breach) const {
    if (!kept)
      require(false,
              fmt::format("{}, at instruction {} ({})", breach, at_, info(program_.code[at_].op).name));
  }

  Type type_of(Register id) const { return program_.registers[id]; }

  void check_operands(const Instruction& step) const {
    const Operation& operation = info(step.op);
    for (int i = 0; const Register id : {step.a, step.b, step.c}) {
      const bool may_be_read = operation.form == Form::kDraw && i == 2;
      const bool is_read = i++ < operation.operands || (may_be_read && id != kNoRegister);
      expect(is_read == (id != kNoRegister), "the wrong number of operands");
      expect(!is_read || is_set(id), "a read of a register that may not be set");
    }
    expect(operation.writes_register() ? is_below(step.out, std::ssize(states_)) : step.out == kNoRegister,
           "a wrong register to write");
  }

  void check_form(const Instruction& step) {
    const Form form = info(step.op).form;
    const bool is_known = form == Form::kLiteral || form == Form::kValue;
    expect(!is_known || in_preamble_, "a late literal or value");
    in_preamble_ = is_known;
    switch (form) {
      case Form::kLiteral:
        expect(type_of(step.out) != Type::kInteger || fits_integer(step.number),
               "an integer that is not one");
        break;
      case Form::kValue: check_value(step.n); break;
      case Form::kLoop: open_loop(step); break;
      case Form::kEnd: close_loop(); break;
      case Form::kLeave:
        expect(at_ > 0 && program_.code[at_ - 1].op == Op::kLoop, "a way out that does not start its loop");
        expect(step.n >= 0 && step.n <= program_.dimension, "a wrong count of coordinates");
        break;
      case Form::kLoad:
      case Form::kStore: check_access(step); break;
      case Form::kIndex: expect(step.n > 0, "an index into nothing"); break;
      case Form::kNext: has_coordinate_ = true; break;
      case Form::kDraw:
        expect(has_coordinate_, "a draw before the first coordinate");
        expect(type_of(step.out) == Type::kVarying, "a uniform draw");
        if (step.op == Op::kDrawFixedPoisson) check_value(step.n);
        break;
      case Form::kArithmetic: break;
    }
  }

  void check_value(int position) const {
    expect(is_below(position, program_.values), "a value that is not there");
  }

  void check_access(const Instruction& step) const {
    expect(is_below(step.n, std::ssize(program_.tables)), "a table that is not there");
    expect(type_of(step.a) != Type::kUniform, "an index that may be rounded");
    const bool writable = program_.tables[step.n].writable;
    if (step.op == Op::kStore) {
      expect(writable, "a store to a read-only table");
    } else {
      expect(!writable || type_of(step.out) == Type::kVarying, "a uniform load from a writable table");
    }
  }

  void open_loop(const Instruction& step) {
    expect(type_of(step.out) == Type::kInteger, "a counter that is not an integer");
    expect(step.n >= 0 && step.n <= step.passes && step.passes <= kMaxCost, "a wrong count of passes");
    loops_.push_back({&step, set_.size()});
  }

  void close_loop() {
    expect(!loops_.empty(), "an end without a loop");
    for (; set_.size() > loops_.back().set_before; set_.pop_back()) states_[set_.back()] = State::kEnded;
    loops_.pop_back();
  }

  bool steers_a_loop(Register id) const {
    return std::ranges::any_of(loops_, [id](const OpenLoop& loop) {
      return id == loop.start->out || id == loop.start->a || id == loop.start->b;
    });
  }

  void write(const Instruction& step) {
    const Type type = type_of(step.out);
    expect(type != Type::kInteger || info(step.op).on_integers,
           "an integer from an operation that gives fractions");
    const Type loosest = step.op == Op::kLoop ? Type::kDouble : type;
    for (const Register id : {step.a, step.b, step.c}) {
      expect(id == kNoRegister || type_of(id) <= loosest, "an operand of a looser type");
    }
    if (states_[step.out] == State::kUnset) {
      states_[step.out] = State::kSet;
      set_.push_back(step.out);
    } else {
      expect(step.op == Op::kCopy && is_set(step.out), "a second write that carries no value through a loop");
      expect(!steers_a_loop(step.out), "a write to the counter or a bound of an open loop");
    }
  }

  const Program& program_;
  std::size_t at_ = 0;
  std::vector<State> states_;  // By register.
  std::vector<Register> set_;  // In the order of their first writes.
  std::vector<OpenLoop> loops_;
  bool in_preamble_ = true;
  bool has_coordinate_ = false;
};

void check_tables(const Program& program) {
  std::int64_t writable_cells = 0;
  for (const Table& table : program.tables) {
    require(table.size > 0 && table.size <= kMaxTableCells, "a table of a wrong size");
    if (table.writable) {
      require(!table.constant, "a constant table that is writable");
      writable_cells += table.size;
    } else {
      require(table.offset >= 0 && table.offset <= program.values - table.size, "a table beyond the values");
    }
  }
  require(writable_cells <= kMaxWritableCells, "too many writable cells");
}

void check_result(const Program& program, const CodeChecker& code, const Result& result) {
  const bool in_table = result.table >= 0;
  require(in_table ? result.value == kNoRegister && result.table < std::ssize(program.tables) &&
                         is_below(result.cell, program.tables[result.table].size)
                   : code.is_set(result.value),
          "a result that may not be set");
  const bool varies =
      in_table ? program.tables[result.table].writable : program.registers[result.value] == Type::kVarying;
  require(!result.constant || !varies, "a constant result that varies");
}

// Its formula is checked as a program, in which literals stand for the statistics.
void check_report(const Program& program, const Report& report) {
  require(!report.statistics.empty() && report.inputs.size() == report.statistics.size(),
          "a report without a register for each statistic");
  for (const Statistic& statistic : report.statistics) {
    require(is_below(statistic.x, std::ssize(program.results)) &&
                is_below(statistic.y, std::ssize(program.results)),
            "a report of a result that is not there");
  }
  Program formula{.values = program.values};
  for (const Register input : report.inputs) formula.code.push_back({.op = Op::kLiteral, .out = input});
  formula.code.insert(formula.code.end(), report.code.begin(), report.code.end());
  require(report.registers == std::ssize(formula.code), "a report with a wrong count of registers");
  formula.registers.assign(report.registers, Type::kDouble);
  require(CodeChecker(formula).is_set(report.value), "a report that is not set");
  for (const Instruction& step : report.code) {
    constexpr std::array kPlain = {Form::kLiteral, Form::kValue, Form::kArithmetic};
    require(std::ranges::count(kPlain, info(step.op).form) > 0, "a report that is more than a formula");
  }
}

void check_binnings(const Program& program) {
  const std::span<const Binning> all = program.binnings;
  const auto results = std::ssize(program.results);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Binning& binning = all[i];
    const BinSizes before(all.first(i));
    require(is_below(binning.result, results) && binning.weight < results,
            "bins of a result that is not there");
    require(is_below(binning.rule, program.values - binning.values() + 1), "bins without a rule");
    require(binning.bins >= (binning.is_even() ? 3 : quantile_bins(0)), "too few bins");
    require(binning.first_bin == before.bins && binning.first_sum == before.sums &&
                binning.first_end == before.ends,
            "bins in the wrong place");
  }
}

}  // namespace

void verify(const Program& program) {
  require(program.values >= 0 && program.values <= kMaxValues, "a wrong count of values");
  require(std::ranges::all_of(program.registers, [](Type type) { return type <= Type::kVarying; }),
          "an unknown type");
  check_tables(program);

  const CodeChecker code(program);
  require(program.dimension == dimension_of(program) && program.dimension <= kMaxDimension,
          "a wrong dimension");
  require(program.cost == cost_of(program), "a wrong cost");

  require(!program.results.empty() && program.results.size() <= kMaxResults, "no results, or too many");
  for (const Result& result : program.results) check_result(program, code, result);
  check_binnings(program);
  for (const Report& report : program.reports) check_report(program, report);
  for (const Variable& variable : program.variables) {
    const bool in_table = is_below(variable.table, std::ssize(program.tables));
    require(in_table ? program.tables[variable.table].writable
                     : variable.table < 0 && code.is_set(variable.value),
            "a variable that is nowhere");
  }
}

}  // namespace mcpi::model
