#include "tests/model/invariants.h"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>

namespace mcpi::model {
namespace {

std::string broken_by_types(const Program& program, const Instruction& step) {
  if (step.out == kNoRegister) return "";
  const Type type = program.registers.at(step.out);
  if (type == Type::kInteger && !info(step.op).on_integers) return "an integer from another operation";
  if ((info(step.op).form == Form::kDraw || step.op == Op::kIndex) && type != Type::kVarying)
    return "a uniform draw or checked index";
  const Type widest = step.op == Op::kLoop ? Type::kDouble : type;
  for (const Register operand : {step.a, step.b, step.c}) {
    if (operand != kNoRegister && program.registers.at(operand) > widest)
      return "an operand of a looser type";
  }
  return "";
}

std::string broken_by_tables(const Program& program, const Instruction& step) {
  if (step.op != Op::kLoad && step.op != Op::kStore) return "";
  const Table& table = program.tables.at(step.n);
  if (program.registers.at(step.a) == Type::kUniform) return "an index that may be rounded";
  if (!table.writable && step.op == Op::kStore) return "a store to a read-only table";
  if (!table.writable && table.offset + table.size > program.values) return "a table beyond the values";
  return "";
}

std::string broken_by_order(const Program& program) {
  std::vector<bool> written(program.registers.size());
  const auto unwritten = [&](Register id) { return id != kNoRegister && !written.at(id); };
  const auto is_known = [](const Instruction& step) {
    return step.op == Op::kLiteral || step.op == Op::kValue;
  };
  int open_loops = 0;
  for (const Instruction& step : program.code) {
    if (unwritten(step.a) || unwritten(step.b) || unwritten(step.c)) return "a read before a write";
    open_loops += static_cast<int>(step.op == Op::kLoop) - static_cast<int>(step.op == Op::kEnd);
    if (open_loops < 0) return "an end without a loop";
    if (step.out == kNoRegister) continue;
    if (written.at(step.out) && step.op != Op::kCopy) return "a second write that is no copy";
    written.at(step.out) = true;
  }
  if (std::ranges::any_of(program.results, unwritten, &Result::value)) return "a result that is not written";
  if (!std::ranges::is_partitioned(program.code, is_known)) return "a late literal or value";
  return open_loops == 0 ? "" : "a loop without an end";
}

}  // namespace

std::string broken_promise(const Model& model) {
  const Program& program = model.program;
  if (program.results.empty()) return "no result";
  if (program.values != std::ssize(model.values)) return "a wrong count of values";
  for (const Instruction& step : program.code) {
    const std::string broken = broken_by_types(program, step) + broken_by_tables(program, step);
    if (!broken.empty()) return broken + " at " + std::string(info(step.op).name);
  }
  return broken_by_order(program);
}

std::string broken_promise(std::string_view message) {
  namespace utf = boost::locale::utf;
  if (message.size() >= 2000) return "a long message";
  for (const char* next = message.begin(); next != message.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(next, message.end());
    if (code == utf::illegal || code == utf::incomplete) return "invalid UTF-8";
    if ((code < 0x20 && code != '\n') || (code >= 0x7f && code < 0xa0)) return "a control character";
  }
  return "";
}

}  // namespace mcpi::model
