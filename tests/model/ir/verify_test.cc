#include "model/ir/verify.h"

#include <gmock/gmock.h>

#include "model/limits.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

constexpr const char* kOfEveryForm = R"(param p = 2; a = [p, 2, 3]; z = zeros(3); over x = 0:1
s = 0; for i in 1:3 { z[i] = a[i] * poisson(p); s += z[i] * (i + 1) }
out b = s + x + z[integer(1, 3)]; report r = 2 * mean(b))";

Instruction& first(Program& program, Op op) { return *std::ranges::find(program.code, op, &Instruction::op); }

Instruction& last(Program& program, Op op) {
  return *std::ranges::find(program.code.rbegin(), program.code.rend(), op, &Instruction::op);
}

Table& table_where(Program& program, bool writable) {
  return *std::ranges::find(program.tables, writable, &Table::writable);
}

std::string verdict_on(const Program& program) {
  try {
    verify(program);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::kFailed);
    return error.what();
  }
  return "legal";
}

void expect_breach(const char* breach, void (*damage)(Program&)) {
  Program program = compile({kOfEveryForm}).program;
  damage(program);
  EXPECT_THAT(verdict_on(program), testing::HasSubstr(breach));
}

TEST(Verifier, RejectsBrokenInstructions) {
  expect_breach("an unknown operation", [](Program& p) { p.code.back().op = Op::kCount; });
  expect_breach("number of operands", [](Program& p) { first(p, Op::kAdd).b = kNoRegister; });
  expect_breach("number of operands", [](Program& p) { first(p, Op::kAdd).c = 0; });
  expect_breach("may not be set", [](Program& p) { first(p, Op::kAdd).a = p.results[0].value; });
  expect_breach("may not be set", [](Program& p) { first(p, Op::kAdd).a = 1000; });
  expect_breach("register to write", [](Program& p) { first(p, Op::kAdd).out = -7; });
  expect_breach("register to write", [](Program& p) { first(p, Op::kNext).out = 0; });
  expect_breach("a second write", [](Program& p) { last(p, Op::kAdd).out = last(p, Op::kAdd).a; });
  expect_breach("a late literal", [](Program& p) { p.code.push_back(first(p, Op::kLiteral)); });
  expect_breach("a value that is not there",
                [](Program& p) { first(p, Op::kDrawFixedPoisson).n = p.values; });
  expect_breach("an index into nothing", [](Program& p) { first(p, Op::kIndex).n = 0; });
  expect_breach("before the first coordinate",
                [](Program& p) { std::swap(first(p, Op::kNext), first(p, Op::kDrawUniform)); });
}

TEST(Verifier, RejectsBrokenLoops) {
  expect_breach("a loop without an end", [](Program& p) { last(p, Op::kEnd).op = Op::kNext; });
  expect_breach("an end without a loop", [](Program& p) { p.code.push_back({.op = Op::kEnd}); });
  expect_breach("may not be set", [](Program& p) { last(p, Op::kAdd).a = last(p, Op::kLoop).out; });
  expect_breach("a wrong count of passes", [](Program& p) { first(p, Op::kLoop).n = 4; });
  expect_breach("a bound of an open loop", [](Program& p) {
    const Instruction& loop = last(p, Op::kLoop);
    last(p, Op::kCopy) = {.op = Op::kCopy, .out = loop.b, .a = loop.out};
  });
}

TEST(Verifier, RejectsWrongTypes) {
  expect_breach("an unknown type", [](Program& p) { p.registers[0] = Type{4}; });
  expect_breach("a uniform draw",
                [](Program& p) { p.registers[first(p, Op::kDrawUniform).out] = Type::kUniform; });
  expect_breach("a looser type", [](Program& p) { p.registers[p.results[0].value] = Type::kUniform; });
  expect_breach("gives fractions", [](Program& p) { p.registers[first(p, Op::kLoad).out] = Type::kInteger; });
  expect_breach("an integer that is not one", [](Program& p) { first(p, Op::kLiteral).number = 0.5; });
  expect_breach("a counter that is not",
                [](Program& p) { p.registers[first(p, Op::kLoop).out] = Type::kDouble; });
  expect_breach("may be rounded", [](Program& p) { p.registers[first(p, Op::kLoad).a] = Type::kUniform; });
  expect_breach("a uniform load", [](Program& p) { p.registers[last(p, Op::kLoad).out] = Type::kUniform; });
}

TEST(Verifier, RejectsBrokenTables) {
  expect_breach("a table that is not there", [](Program& p) { first(p, Op::kLoad).n = 2; });
  expect_breach("a read-only table", [](Program& p) { table_where(p, true).writable = false; });
  expect_breach("beyond the values", [](Program& p) { table_where(p, false).offset = p.values - 2; });
  expect_breach("a wrong size", [](Program& p) { p.tables[0].size = 0; });
  expect_breach("too many writable", [](Program& p) {
    p.tables.insert(p.tables.end(), 2, {.size = kMaxWritableCells / 2, .writable = true});
  });
}

TEST(Verifier, RejectsWhatDisagreesWithTheCode) {
  expect_breach("a wrong dimension", [](Program& p) { --p.dimension; });
  expect_breach("a wrong cost", [](Program& p) { p.cost = 0; });
  expect_breach("no results", [](Program& p) { p.results.clear(); });
  expect_breach("a result that may not", [](Program& p) { p.results[0].value = last(p, Op::kLoop).out; });
  expect_breach("a constant result", [](Program& p) { p.results[0].constant = true; });
  expect_breach("a report of a result", [](Program& p) { p.reports[0].statistics[0].x = 1; });
  expect_breach("a report that is not set", [](Program& p) { p.reports[0].value = 9; });
  expect_breach("may not be set", [](Program& p) { p.reports[0].code.back().a = 9; });
  expect_breach("a variable that is nowhere", [](Program& p) { p.variables[0].value = 1000; });
}

// Under the sanitizers, this also shows that it reads nothing out of bounds.
TEST(Verifier, NoticesAnyRegisterThatIsOutOfRange) {
  const Program legal = compile({kOfEveryForm}).program;
  for (std::size_t at = 0; at < legal.code.size(); ++at) {
    for (const auto field : {&Instruction::out, &Instruction::a, &Instruction::b, &Instruction::c}) {
      for (const Register wild : {-2, static_cast<Register>(legal.registers.size())}) {
        Program program = legal;
        program.code[at].*field = wild;
        EXPECT_NE(verdict_on(program), "legal") << at;
      }
    }
  }
}

}  // namespace
}  // namespace mcpi::model
