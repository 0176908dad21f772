#include "gpu/model/source_writer.h"

#include <fmt/ranges.h>

#include <array>
#include <span>
#include <vector>

namespace mcpi::gpu {
namespace {

using fmt::arg;
using model::Form;
using model::Instruction;
using model::Op;
using model::Register;
using model::Type;

template <class... Fields>
std::string fill(std::string_view form, Fields&&... fields) {
  return fmt::format(fmt::runtime(form), std::forward<Fields>(fields)...);
}

}  // namespace

SourceWriter::SourceWriter(const ModelProblem& its_problem, const Shape& its_shape, Dialect dialect)
    : problem(its_problem),
      program(problem.model.program),
      shape(its_shape),
      dialect_(dialect),
      fixed_(program),
      layout_(shape.wide ? lay_out_wide(problem) : WideLayout()) {}

std::string SourceWriter::settings() const {
  return fmt::format("#define MCPI_COMPACT {:d}\n#define MCPI_SINGLE {:d}\ntypedef {} Real;", shape.compact,
                     single(), single() ? "float" : "double");
}

void SourceWriter::write_statements() {
  declare();
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    write(program.code[at], shape.unrolls[at]);
    keep_if_result(program.code[at].out);
  }
}

std::string_view SourceWriter::type_of(Register id) const {
  const Type type = program.registers[id];
  if (type == Type::kInteger) return "int";
  return type == Type::kDouble ? "double" : "Real";
}

std::string SourceWriter::variable(Register id, int sample) const {
  return varies(id) ? fmt::format("r{}[{}]", id, sample) : fmt::format("r{}", id);
}

std::string SourceWriter::as(std::string_view type, Register id, int sample) const {
  if (id == model::kNoRegister) return "";
  return type == type_of(id) ? variable(id, sample) : fmt::format("({}){}", type, variable(id, sample));
}

void SourceWriter::declare() {
  line("u32 words[kWidth];");
  for (Register id = 0; id < std::ssize(program.registers); ++id)
    line("{} {};", type_of(id), variable(id, shape.width));
  for (int n = 0, offset = 0; n < std::ssize(program.tables); ++n) {
    const model::Table& table = program.tables[n];
    if (!table.writable) continue;
    line("{};", fill(shape.memory_cells == 0 ? dialect_.thread_table : dialect_.memory_table, arg("n", n),
                     arg("size", table.size), arg("offset", offset), arg("cells", shape.memory_cells)));
    offset += table.size;
  }
}

void SourceWriter::write(const Instruction& step, int unroll) {
  switch (info(step.op).form) {
    case Form::kLiteral:
      assign(step.out, [&](int) { return literal(type_of(step.out), step.number); });
      break;
    case Form::kValue: assign(step.out, [&](int) { return value(type_of(step.out), step.n); }); break;
    case Form::kLoop:
      line("#pragma unroll {}", unroll == kUnrollAll ? "" : std::to_string(unroll));
      line("for (r{0} = {1}; r{0} <= {2}; ++r{0}) {{", step.out, as("int", step.a), last_count(step));
      break;
    case Form::kEnd: line("}}"); break;
    case Form::kLeave: write_leave(step, *(&step - 1)); break;
    case Form::kLoad: assign(step.out, [&](int sample) { return load(step, sample); }); break;
    case Form::kStore:
      for (int sample = 0; sample < shape.width; ++sample) write_store(step, sample);
      break;
    case Form::kNext: line("{};", dialect_.next); break;
    case Form::kIndex:
    case Form::kDraw:
    case Form::kArithmetic: write_formula(step); break;
  }
}

std::string SourceWriter::last_count(const Instruction& loop) const {
  return fmt::format("min({}, {} + {})", as("int", loop.b), as("int", loop.a), loop.n - 1);
}

void SourceWriter::write_leave(const Instruction& step, const Instruction& loop) {
  std::vector<std::string> running(varies(step.a) ? shape.width : 1);
  for (int sample = 0; std::string & each : running) each = variable(step.a, sample++) + " != 0";
  line("if ({}) {{", fill(dialect_.has_left, arg("running", fmt::to_string(fmt::join(running, " || ")))));
  const std::string count = fmt::format("({} - r{} + 1) * {}", last_count(loop), loop.out, step.n);
  if (step.n > 0) line("{};", fill(dialect_.skip, arg("count", count)));
  line("break;\n}}");
}

void SourceWriter::write_formula(const Instruction& step) {
  if (info(step.op).form == Form::kDraw && step.c != model::kNoRegister) {
    for (int sample = 0; sample < shape.width; ++sample)
      line("words[{}] = word_at_tail({});", sample, as("double", step.c, sample));
  }
  if (fixed_.has(step)) {
    write_fixed_draw(step);
  } else if (!write_specially(step)) {
    assign(step.out, [&](int sample) { return formula(step, sample); });
  }
}

std::string SourceWriter::value(std::string_view type, const std::string& position, bool near) const {
  return fill(near ? dialect_.near_value : dialect_.value, arg("type", type), arg("position", position));
}

std::string SourceWriter::value(std::string_view type, int position) const {
  return value(type, std::to_string(position), position < kNearValues);
}

std::string SourceWriter::writable_cell(int table, const std::string& index, int sample) const {
  return fill(shape.memory_cells == 0 ? dialect_.thread_cell : dialect_.memory_cell, arg("n", table),
              arg("cell", index), arg("sample", sample));
}

std::string SourceWriter::cell(const Instruction& step, int sample) const {
  const model::Table& table = program.tables[step.n];
  const std::string index = fmt::format("within({}, {})", as("int", step.a, sample), table.size);
  if (table.writable) return writable_cell(step.n, index, sample);
  // Lanes that read different arguments would take turns.
  const bool near = !varies(step.a) && table.offset + table.size <= kNearValues;
  return value(type_of(step.out), fmt::format("{} + {}", table.offset, index), near);
}

// An index that varies may be NaN, which then fills the table.
void SourceWriter::write_store(const Instruction& step, int sample) {
  const std::string index = variable(step.a, sample);
  if (varies(step.a)) {
    line("if ({0} != {0}) {{\n#pragma unroll 1", index);
    line("for (u32 cell = 0; cell < {}; ++cell) {} = {};", program.tables[step.n].size,
         writable_cell(step.n, "cell", sample), index);
    line("}} else");
  }
  line("{} = {};", cell(step, sample), as("Real", step.b, sample));
}

std::string SourceWriter::load(const Instruction& step, int sample) const {
  if (!varies(step.a)) return cell(step, sample);
  return fmt::format("unless_nan({}, {})", variable(step.a, sample), cell(step, sample));
}

std::string SourceWriter::formula(const Instruction& step, int sample) {
  const std::string_view type = type_of(step.out);
  const std::string_view form = inline_form(step.op, program.registers[step.out]);
  return fill(form.empty() ? define_call(info(step.op), type) : std::string(form),
              arg("a", as(type, step.a, sample)), arg("b", as(type, step.b, sample)),
              arg("c", as(type, step.c, sample)), arg("n", step.n), arg("type", type),
              arg("double_a", as("double", step.a, sample)), arg("word", fmt::format("words[{}]", sample)),
              arg("normal_table", dialect_.normal_table));
}

// The expression for an operation that is written in place, or nothing for one that is called.
std::string_view SourceWriter::inline_form(Op op, Type type) const {
  // An index or a bound must be the number that the checker saw.
  if (type == Type::kDouble && op == Op::kMultiply) return dialect_.exact_product;
  if (type == Type::kDouble && op == Op::kPow) return "whole_pow({a}, {b})";
  if (type == Type::kDouble && op == Op::kLog2) return "whole_log2({a})";
  if (type == Type::kInteger && op == Op::kAbs) return "abs({a})";
  return info(op).always_inlined ? info(op).device : "";
}

// Wraps the operation in a function of our own, which a compact kernel does not inline. Gives a call's form.
std::string SourceWriter::define_call(const model::Operation& operation, std::string_view type) {
  constexpr std::array kOperands = {"a", "b", "c"};
  const auto names = std::span(kOperands).first(operation.operands);
  const std::string call = operation.device.empty()
                               ? fmt::format("{}({})", operation.name, fmt::join(names, ", "))
                               : fill(operation.device, arg("a", "a"), arg("b", "b"), arg("c", "c"));
  functions.insert(fmt::format("MCPI_COSTLY {0} {1}_of_{0}({0} {2}) {{ return {3}; }}", type, operation.name,
                               fmt::join(names, fmt::format(", {} ", type)), call));
  return fmt::format("{}_of_{}({{{}}})", operation.name, type, fmt::join(names, "}, {"));
}

// A wide kernel stores a result whenever it is set, since a thread could not hold them all to the end.
void SourceWriter::keep_if_result(Register id) {
  const auto kept = layout_.register_cells.find(id);
  if (kept == layout_.register_cells.end()) return;
  for (int sample = 0; sample < shape.width; ++sample) {
    line("{} = {};", fill(dialect_.kept_result, arg("cell", kept->second), arg("sample", sample)),
         as("Real", id, sample));
  }
}

std::string SourceWriter::output(const model::Result& result, int sample) const {
  if (result.table < 0) return as("Real", result.value, sample);
  const model::Table& table = program.tables[result.table];
  return table.writable ? writable_cell(result.table, std::to_string(result.cell), sample)
                        : value("Real", table.offset + result.cell);
}

}  // namespace mcpi::gpu
