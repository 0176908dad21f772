#include "model/derive/variants.h"

#include <utility>

#include "model/ir/flow.h"
#include "model/ir/walk.h"

namespace mcpi::model {
namespace {

std::vector<bool> find_carrying(const Program& program) {
  std::vector<bool> is_set(program.registers.size());
  std::vector<bool> carrying;
  for (const Instruction& step : program.code) {
    carrying.push_back(step.out != kNoRegister && is_set[step.out]);
    if (step.out != kNoRegister) is_set[step.out] = true;
  }
  return carrying;
}

Value any_of(Builder& b, std::span<const Value> flags) {
  Value any = constant(0);
  for (const Value flag : flags) any = b.add(any, b.apply(Op::kAbs, flag));
  return any;
}

}  // namespace

Variants::Variants(const Program& program, Rewriter& rewriter,
                   std::span<const std::unique_ptr<Variant>> variants, bool with_second_coordinates)
    : old_(program),
      rewriter_(rewriter),
      b_(rewriter.builder_at({})),
      has_second_coordinates_(with_second_coordinates),
      lanes_(variants.size() + 1,
             {nullptr, std::vector<Value>(program.registers.size()), std::vector(program.tables.size(), -1)}),
      partner_(match_loops(program.code)),
      carries_(find_carrying(program)) {
  for (std::size_t i = 0; i < variants.size(); ++i) lanes_[i + 1].variant = variants[i].get();
  for (std::size_t at = 0; at < program.code.size(); ++at) write(at);
}

Value Variants::read(const Lane& lane, Register id) const {
  if (id == kNoRegister) return {};
  if (owns(lane, id)) return lane.registers[id];
  return is_twin(lane) ? lanes_[0].registers[id] : constant(0);
}

Operands Variants::operands_in(const Lane& lane, const Instruction& step) {
  const Value a = step.op == Op::kDrawFixedPoisson ? known_in(lane, step.n) : read(lane, step.a);
  return {a, read(lane, step.b), read(lane, step.c)};
}

Value Variants::known_in(const Lane& lane, int position) {
  const auto [entry, added] = known_.try_emplace(position);
  const bool is_learned = position >= old_.first_learned && position < old_.first_learned + old_.learned;
  if (added) entry->second = is_learned ? b_.learned(position) : b_.workspace().value_at(position);
  return lane.variant == nullptr ? entry->second : lane.variant->known(entry->second, position);
}

int Variants::table_in(Lane& lane, int table) {
  if (lane.variant == nullptr || !owns(lane, table_node(old_, table))) return table;
  int& own = lane.tables[table];
  if (own >= 0) return own;
  const Table& old = old_.tables[table];
  if (old.writable) return own = b_.add_writable_table(old.size);
  std::vector<Value> cells;
  cells.reserve(old.size);
  for (int position = old.offset; position < old.offset + old.size; ++position)
    cells.push_back(lane.variant->known(b_.workspace().value_at(position), position));
  return own = b_.add_known_table(cells);
}

void Variants::write(std::size_t at) {
  const Instruction& step = old_.code[at];
  const Form form = info(step.op).form;
  rewriter_.builder_at(step);
  if (form == Form::kLoop) {
    open_loop(at);
  } else if (form == Form::kEnd) {
    close_loop();
  } else if (form == Form::kNext) {
    has_second_coordinates_ ? write_both_coordinates(at) : b_.next_coordinate();
  } else if (carries_[at]) {
    for (const Lane& lane : lanes_) {
      if (owns(lane, step.out))
        loops_.back().carried[loops_.back().places.at({&lane, step.out})].next = read(lane, step.a);
    }
  } else if (form != Form::kLeave && (form != Form::kDraw || !has_second_coordinates_)) {
    for (Lane& lane : lanes_) write_in(lane, step);
  }
}

void Variants::write_in(Lane& lane, const Instruction& step) {
  if (!owns(lane, step.op == Op::kStore ? table_node(old_, step.n) : step.out)) return;
  const Operands own = operands_in(lane, step);
  const Value index = is_twin(lane) ? own[0] : read(original(), step.a);
  if (step.op == Op::kStore) {
    b_.store(table_in(lane, step.n), index, own[1]);
    return;
  }
  std::optional<Value> value;
  if (step.op == Op::kLiteral) {
    value = constant(step.number);
  } else if (step.op == Op::kValue) {
    value = known_in(lane, step.n);
  } else if (step.op == Op::kLoad) {
    value = b_.load(table_in(lane, step.n), index);
  } else if (lane.variant != nullptr) {
    value = lane.variant->work_out({step, operands_in(original(), step), read(original(), step.out)}, own);
  }
  lane.registers[step.out] = value ? *value : redo(step, own);
}

Value Variants::redo(const Instruction& step, const Operands& operands) {
  const auto& [a, b, c] = operands;
  const auto used = std::span(operands).first(info(step.op).operands);
  if (info(step.op).form == Form::kDraw) {
    const std::optional<Value> tail = step.c == kNoRegister ? std::nullopt : std::optional(c);
    return step.op == Op::kDrawFixedPoisson ? b_.draw(Op::kDrawPoisson, std::array{a}, tail)
                                            : b_.draw(step.op, used, tail);
  }
  if (step.op == Op::kCopy) return a;
  if (step.op == Op::kIndex) return b_.index(a, step.n);
  if (step.op == Op::kRequire) return b_.require(a, b, old_.rules[step.n]);
  return b_.apply(step.op, used, step.seam);
}

// A draw's operands are ready before its kNext, so all the draws of a coordinate can be made at once.
void Variants::write_both_coordinates(std::size_t at) {
  for (const bool second : {false, true}) {
    b_.next_coordinate();
    for (const Instruction& step : std::span(old_.code).subspan(at + 1)) {
      if (step.op == Op::kNext) break;
      if (info(step.op).form != Form::kDraw) continue;
      for (Lane& lane : lanes_) {
        if (second == (lane.variant != nullptr && lane.variant->redraws(old_.code[at].input)))
          write_in(lane, step);
      }
    }
  }
}

// A loop goes on while any twin's would.
void Variants::open_loop(std::size_t at) {
  const Instruction& start = old_.code[at];
  const Instruction& leave = old_.code[at + 1];
  Loop loop;
  std::vector<Value> flags;
  for (auto inner = static_cast<int>(at) + 1; inner < partner_[at]; ++inner) {
    if (old_.code[inner].op == Op::kLoop) inner = partner_[inner];
    if (!carries_[inner]) continue;
    const Register id = old_.code[inner].out;
    for (Lane& lane : lanes_) {
      if (!owns(lane, id)) continue;
      if (leave.op == Op::kLeave && id == leave.a && is_twin(lane)) {
        loop.running.push_back(loop.carried.size());
        flags.push_back(lane.registers[id]);
      }
      loop.places[{&lane, id}] = loop.carried.size();
      lane.registers[id] = loop.carried.emplace_back(b_.carry(lane.registers[id])).value;
    }
  }
  if (flags.size() > 1) loop.carried.push_back(b_.carry(any_of(b_, flags)));
  original().registers[start.out] = b_.open_loop(read(original(), start.a), read(original(), start.b));
  if (!flags.empty())
    b_.leave_unless(flags.size() > 1 ? loop.carried.back().value : read(original(), leave.a));
  loops_.push_back(std::move(loop));
}

void Variants::close_loop() {
  Loop& loop = loops_.back();
  std::vector<Value> flags;
  flags.reserve(loop.running.size());
  for (const std::size_t place : loop.running) flags.push_back(loop.carried[place].next);
  if (flags.size() > 1) loop.carried.back().next = any_of(b_, flags);
  b_.close_loop(loop.carried);
  loops_.pop_back();
}

Value Variants::value_in(int variant, const Result& result) {
  Lane& lane = lanes_[variant + 1];
  if (result.table < 0) return read(lane, result.value);
  const Table& table = old_.tables[result.table];
  if (!table.writable) return known_in(lane, table.offset + result.cell);
  if (!is_twin(lane) && !owns(lane, table_node(old_, result.table))) return constant(0);
  return b_.load(table_in(lane, result.table), constant(result.cell));
}

Result Variants::result_in(int variant, const Result& result) {
  Lane& lane = lanes_[variant + 1];
  Result own = result;
  if (result.table >= 0 && (is_twin(lane) || owns(lane, table_node(old_, result.table)))) {
    own.table = table_in(lane, result.table);
  } else {
    own = {.name = result.name, .value = b_.register_of(value_in(variant, result)), .shown = result.shown};
  }
  return own;
}

Program Variants::finish(std::span<const Result> more) && {
  std::vector<Result> results;
  results.reserve(old_.results.size() + more.size());
  for (const Result& result : old_.results) results.push_back(result_in(kOriginal, result));
  results.insert(results.end(), more.begin(), more.end());
  if (results.size() > kMaxResults)
    b_.workspace().refuse("the model needs more than the limit of {} results", kMaxResults);
  std::vector<Variable> variables = old_.variables;
  for (Variable& variable : variables) {
    if (variable.table < 0) variable.value = b_.register_of(read(original(), variable.value));
  }
  Program program = std::move(rewriter_).finish();
  program.results = std::move(results);
  program.variables = std::move(variables);
  return program;
}

}  // namespace mcpi::model
