#include "model/ir/builder.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "model/ir/arithmetic.h"

namespace mcpi::model {
namespace {

// Bound values that happen to be equal stay apart, or the program would depend on them.
std::pair<Value::Kind, std::uint64_t> identity_of(Value known) {
  return {known.kind, known.is_constant() ? std::bit_cast<std::uint64_t>(known.number) : known.id};
}

// Not 0 * x, which must stay NaN where x is.
std::optional<Value> simplified(Op op, Value a, Value b) {
  if ((op == Op::kAdd || op == Op::kSubtract) && b.is(0)) return a;
  if ((op == Op::kMultiply || op == Op::kDivide) && b.is(1)) return a;
  if ((op == Op::kAdd && a.is(0)) || (op == Op::kMultiply && a.is(1))) return b;
  return std::nullopt;
}

// Whether multiplying by its reciprocal is the same as dividing by it, in both precisions.
bool is_modest_power_of_two(Value divisor) {
  int exponent = 0;
  return divisor.is_constant() && std::frexp(divisor.number, &exponent) == 0.5 && std::abs(exponent) < 64;
}

}  // namespace

// In a survey, one register stands for all.
Builder::Builder(Workspace& workspace, Use use)
    : workspace_(workspace), use_(use), blocks_(1), facts_(use == Use::kSurvey ? 1 : 0) {}

Builder::Builder(Workspace& workspace, const Program& old)
    : workspace_(workspace),
      program_{.registers = old.registers, .tables = old.tables, .rules = old.rules},
      blocks_(1),
      facts_(old.registers.size()) {
  for (const Table& table : old.tables) writable_cells_ += table.writable ? table.size : 0;
}

Value Builder::apply(Op op, std::span<const Value> operands, Seam seam) {
  workspace_.spend(1);
  Operands all;
  std::ranges::copy(operands, all.begin());
  const auto [a, b, c] = all;
  if (std::ranges::all_of(all, &Value::known)) return workspace_.fold(op, all, seam);
  if (use_ == Use::kSurvey) return in_register(0);
  if (const auto same = simplified(op, a, b)) return *same;
  if (op == Op::kDivide && is_modest_power_of_two(b)) return multiply(a, constant(1 / b.number));
  if (op == Op::kNotEqual && b.is(0) && info(facts_[a.id].op).is_comparison) return a;

  std::array<int, 4> key = {static_cast<int>(op), kNoRegister, kNoRegister, kNoRegister};
  int deepest = 0;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    key[i + 1] = register_of(all[i]);
    deepest = std::max(deepest, depth_of(key[i + 1]));
  }
  const auto [entry, added] = blocks_[deepest].computed.try_emplace(key);
  if (added) {
    entry->second = define({.op = op, .a = key[1], .b = key[2], .c = key[3]}, deepest).id;
    facts_.back() = {deepest, span_of(op, a, b), op, {a, b}, seam};
  }
  facts_[entry->second].seam = std::min(facts_[entry->second].seam, seam);
  return in_register(entry->second);
}

Value Builder::select(Value condition, Value yes, Value no) {
  if (!condition.is_constant())
    return apply(Op::kSelect, std::array{condition, yes, no}, seam_of_choice(condition, yes, no));
  if (std::isnan(condition.number)) return condition;
  return condition.is(0) ? no : yes;
}

// The sides of if(x > y, x, y), if(x > y, x - y, 0) and if(x < 0, -x, x) meet where they switch.
Seam Builder::seam_of_choice(Value condition, Value yes, Value no) const {
  const auto is_nan = [](Value side) { return side.is_constant() && std::isnan(side.number); };
  if (yes.is_same(no) || is_nan(yes) || is_nan(no)) return Seam::kSmooth;
  const auto is_made_by = [this](Op op, Value value) { return !value.known() && facts_[value.id].op == op; };
  if (!is_made_by(Op::kLess, condition) && !is_made_by(Op::kLessEqual, condition)) return Seam::kNone;
  const std::array<Value, 2> compared = facts_[condition.id].operands;
  const Value edge = compared[compared[0].is_constant() ? 0 : 1];
  const auto is_compared = [&](Value value) {
    return value.is_same(compared[0]) || value.is_same(compared[1]);
  };
  const auto at_edge = [&](Value side) {
    if (is_compared(side)) return edge;
    if (side.known()) return side;
    const auto [a, b] = facts_[side.id].operands;
    const bool vanishes =
        is_made_by(Op::kSubtract, side) ? is_compared(b) : is_made_by(Op::kNegate, side) && edge.is(0);
    return vanishes && is_compared(a) ? constant(0) : side;
  };
  return at_edge(yes).is_same(at_edge(no)) ? Seam::kKink : Seam::kNone;
}

Value Builder::require(Value value, Value condition, std::string_view rule) {
  if (condition.known() && condition.number != 0 && !std::isnan(condition.number)) return value;
  std::vector<std::string>& rules = program_.rules;
  const auto n = static_cast<int>(std::ranges::find(rules, rule) - rules.begin());
  if (n == std::ssize(rules)) rules.emplace_back(rule);
  const Instruction step{.op = Op::kRequire, .a = register_of(value), .b = register_of(condition), .n = n};
  return define(step, std::max(depth_of(step.a), depth_of(step.b)));
}

void Builder::next_coordinate() {
  std::string name(input_name_);
  if (name.empty()) {
    const auto next = static_cast<int>(nameless_draws_.size()) + 1;
    name = fmt::format("draw#{}", nameless_draws_.try_emplace(workspace_.where(), next).first->second);
  }
  const auto [entry, added] = inputs_.try_emplace(name, program_.inputs.size());
  if (added) program_.inputs.push_back(std::move(name));
  emit({.op = Op::kNext, .input = entry->second});
}

Value Builder::draw(Op op, std::span<const Value> operands, std::optional<Value> tail) {
  Instruction step{.op = op};
  if (op == Op::kDrawPoisson && operands[0].known()) {
    step = {.op = Op::kDrawFixedPoisson, .n = slot_of(operands[0])};
  } else if (!operands.empty()) {
    step.a = register_of(operands[0]);
    if (operands.size() > 1) step.b = register_of(operands[1]);
  }
  if (tail) step.c = register_of(*tail);
  return define(step, depth());
}

int Builder::add_known_table(std::span<const Value> cells) {
  if (use_ == Use::kSurvey) return 0;
  const int offset = static_cast<int>(workspace_.values().size());
  for (const Value& cell : cells) workspace_.add_value(cell);
  program_.tables.push_back({.size = static_cast<int>(cells.size()),
                             .offset = offset,
                             .constant = std::ranges::all_of(cells, &Value::is_constant)});
  return static_cast<int>(program_.tables.size()) - 1;
}

int Builder::add_writable_table(int size) {
  if (use_ == Use::kSurvey) return 0;
  writable_cells_ += size;
  if (writable_cells_ > kMaxWritableCells) {
    throw TooLong(workspace_.where(),
                  fmt::format("the tables that each sample writes hold more than the limit of {} numbers",
                              kMaxWritableCells));
  }
  program_.tables.push_back({.size = size, .writable = true});
  return static_cast<int>(program_.tables.size()) - 1;
}

// An index stays in its loop: if the loop makes no pass, the index cannot be wrong.
Value Builder::index(Value from_one, int size) {
  const Register operand = register_of(from_one);
  const auto [entry, added] =
      blocks_.back().computed.try_emplace({static_cast<int>(Op::kIndex), operand, size, 0});
  if (added) entry->second = define({.op = Op::kIndex, .a = operand, .n = size}, depth()).id;
  return in_register(entry->second);
}

bool Builder::is_surely_index(Value from_one, int size) const {
  if (from_one.known()) return !std::isnan(checked_index(from_one.number, size));
  const std::optional<Span> span = span_of(from_one);
  return span && span->low >= 1 && span->high <= size;
}

std::optional<Builder::Span> Builder::span_of(Value value) const {
  if (!value.known()) return facts_[value.id].span;
  if (!value.is_constant() || !fits_integer(value.number)) return std::nullopt;
  return Span{value.number, value.number};
}

std::optional<Builder::Span> Builder::span_of(Op op, Value a, Value b) const {
  if (op != Op::kAdd && op != Op::kSubtract && op != Op::kMultiply) return std::nullopt;
  const std::optional<Span> x = span_of(a);
  const std::optional<Span> y = span_of(b);
  if (!x || !y) return std::nullopt;
  const auto [low, high] =
      std::minmax({calculate(op, x->low, y->low, 0), calculate(op, x->low, y->high, 0),
                   calculate(op, x->high, y->low, 0), calculate(op, x->high, y->high, 0)});
  return fits_integer(low) && fits_integer(high) ? std::optional(Span{low, high}) : std::nullopt;
}

Value Builder::load(int table, Value index) {
  return define({.op = Op::kLoad, .a = register_of(index), .n = table}, depth());
}

void Builder::store(int table, Value index, Value value) {
  emit({.op = Op::kStore, .a = register_of(index), .b = register_of(value), .n = table});
}

void Builder::store_once(int table, std::span<const Value> cells) {
  int deepest = 0;
  for (const Value& cell : cells) {
    if (!cell.known()) deepest = std::max(deepest, depth_of(cell.id));
  }
  for (int i = 0; const Value& cell : cells) {
    append(blocks_[deepest].code,
           {.op = Op::kStore, .a = register_of(constant(i++)), .b = register_of(cell), .n = table});
  }
}

Builder::Carried Builder::carry(Value initial) {
  const Value value = define({.op = Op::kCopy, .a = register_of(initial)}, depth());
  facts_[value.id].depth = depth() + 1;
  return {value, value};
}

Value Builder::open_loop(Value first, Value last) {
  const Instruction loop{.op = Op::kLoop, .a = register_of(first), .b = register_of(last)};
  blocks_.emplace_back();
  const Value counter = define(loop, depth());
  const std::optional<Span> from = span_of(first);
  const std::optional<Span> to = span_of(last);
  if (from && to && use_ != Use::kSurvey) facts_[counter.id].span = Span{from->low, to->high};
  return counter;
}

void Builder::leave_unless(Value running) { emit({.op = Op::kLeave, .a = running.id}); }

void Builder::close_loop(std::span<const Carried> carried) {
  // The numbers change together, so one that takes another's old value reads it before any is written.
  std::vector<Register> sources;
  for (const Carried& each : carried) {
    Register source = register_of(each.next);
    if (std::ranges::any_of(carried, [&](const Carried& other) { return other.value.id == source; })) {
      source = define({.op = Op::kCopy, .a = source}, depth()).id;
    }
    sources.push_back(source);
  }
  for (std::size_t i = 0; i < carried.size(); ++i) {
    emit({.op = Op::kCopy, .out = carried[i].value.id, .a = sources[i]});
    facts_[carried[i].value.id].depth = depth() - 1;
  }
  emit({.op = Op::kEnd});
  leave_block();
}

void Builder::leave_block() {
  const std::vector<Instruction> loop = std::move(blocks_.back().code);
  blocks_.pop_back();
  blocks_.back().code.insert(blocks_.back().code.end(), loop.begin(), loop.end());
}

void Builder::keep(const Instruction& step) {
  const bool is_known = step.op == Op::kLiteral || step.op == Op::kValue;
  if (step.op == Op::kLoop) blocks_.emplace_back();
  (is_known ? preamble_ : blocks_.back().code).push_back(step);
  if (step.op == Op::kEnd) leave_block();
  if (step.op == Op::kCopy) {
    // Any loop may carry it, so what is made from it can be neither lifted, nor reused after a write.
    facts_[step.out].depth = std::numeric_limits<int>::max();
    for (Block& block : blocks_) block.computed.clear();
  } else if (step.out != kNoRegister && !is_known) {
    facts_[step.out].depth = depth();
  }
}

Value Builder::input() { return in_register(new_register(0)); }

Value Builder::learned(int position) {
  const Register id = new_register(0);
  append(preamble_, {.op = Op::kValue, .out = id, .n = position});
  return in_register(id);
}

Register Builder::register_of(Value value) {
  if (!value.known() || use_ == Use::kSurvey) return value.known() ? 0 : value.id;
  const auto [entry, added] = known_registers_.try_emplace(identity_of(value));
  if (added) {
    entry->second = new_register(0);
    append(preamble_, value.is_constant()
                          ? Instruction{.op = Op::kLiteral, .out = entry->second, .number = value.number}
                          : Instruction{.op = Op::kValue, .out = entry->second, .n = slot_of(value)});
  }
  return entry->second;
}

Program Builder::finish() && {
  std::vector<Instruction>& code = program_.code;
  code = std::move(preamble_);
  code.insert(code.end(), blocks_[0].code.begin(), blocks_[0].code.end());
  for (Instruction& step : code) {
    if (step.out != kNoRegister) step.seam = std::max(step.seam, facts_[step.out].seam);
  }
  program_.registers.resize(facts_.size());
  program_.values = static_cast<int>(workspace_.values().size());
  return std::move(program_);
}

int Builder::slot_of(Value known) {
  if (use_ == Use::kSurvey) return 0;
  const auto [entry, added] = slots_.try_emplace(identity_of(known));
  if (added) entry->second = workspace_.add_value(known);
  return entry->second;
}

Register Builder::new_register(int depth) {
  if (use_ == Use::kSurvey) return 0;
  facts_.push_back({.depth = depth});
  return static_cast<Register>(facts_.size()) - 1;
}

void Builder::append(std::vector<Instruction>& code, Instruction instruction) {
  switch (use_) {
    case Use::kProgram: workspace_.count_instruction(); break;
    case Use::kFormula: workspace_.spend_on_instruction(); break;
    case Use::kSurvey: return;
  }
  instruction.where = workspace_.where();
  code.push_back(instruction);
}

Value Builder::define(Instruction instruction, int depth) {
  instruction.out = new_register(depth);
  append(blocks_[depth].code, instruction);
  return in_register(instruction.out);
}

}  // namespace mcpi::model
