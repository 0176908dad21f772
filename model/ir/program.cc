#include "model/ir/program.h"

#include <fmt/core.h>

#include <array>
#include <iterator>

namespace mcpi::model {
namespace {

constexpr std::array kOpNames = {"literal",
                                 "value",
                                 "loop",
                                 "end",
                                 "load",
                                 "store",
                                 "index",
                                 "next",
                                 "draw_uniform",
                                 "draw_complement",
                                 "draw_normal",
                                 "draw_exponential",
                                 "draw_integer",
                                 "draw_poisson",
                                 "draw_fixed_poisson",
                                 "copy",
                                 "negate",
                                 "add",
                                 "subtract",
                                 "multiply",
                                 "divide",
                                 "min",
                                 "max",
                                 "less",
                                 "less_equal",
                                 "equal",
                                 "not_equal",
                                 "select",
                                 "pow",
                                 "atan2",
                                 "hypot",
                                 "fabs",
                                 "floor",
                                 "sqrt",
                                 "cbrt",
                                 "exp",
                                 "expm1",
                                 "log",
                                 "log1p",
                                 "log2",
                                 "log10",
                                 "sin",
                                 "cos",
                                 "tan",
                                 "asin",
                                 "acos",
                                 "atan",
                                 "sinh",
                                 "cosh",
                                 "tanh",
                                 "asinh",
                                 "acosh",
                                 "atanh",
                                 "erf",
                                 "erfc",
                                 "lgamma",
                                 "tgamma"};
static_assert(kOpNames.size() == static_cast<std::size_t>(Op::kTgamma) + 1);

constexpr std::array kTypeNames = {"integer", "double", "uniform", "varying"};

}  // namespace

const char* name_of(Op op) { return kOpNames.at(static_cast<std::size_t>(op)); }

std::vector<int> match_loops(const std::vector<Instruction>& code) {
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

std::string listing(const Program& program) {
  std::string key;
  const auto out = std::back_inserter(key);
  fmt::format_to(out, "values {}\n", program.values);
  for (const Table& table : program.tables) {
    fmt::format_to(out, "table of {} at {}\n", table.size, table.writable ? -1 : table.offset);
  }
  for (const Instruction& step : program.code) {
    if (step.out != kNoRegister) {
      fmt::format_to(out, "{} r{} = ", kTypeNames.at(static_cast<std::size_t>(program.registers[step.out])),
                     step.out);
    }
    key += name_of(step.op);
    for (const Register operand : {step.a, step.b, step.c}) {
      if (operand != kNoRegister) fmt::format_to(out, " r{}", operand);
    }
    if (step.n != 0) fmt::format_to(out, " #{}", step.n);
    if (step.op == Op::kLiteral) fmt::format_to(out, " {}", step.number);
    key += '\n';
  }
  for (const Result& result : program.results) fmt::format_to(out, "result r{}\n", result.value);
  for (const Report& report : program.reports) {
    key += "report";
    for (const int result : report.results) fmt::format_to(out, " {}", result);
    key += '\n';
  }
  return key;
}

}  // namespace mcpi::model
