// The shape of the programs that back ends get.
#include <gmock/gmock.h>

#include "model/limits.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using ::testing::Contains;
using ::testing::Not;

TEST(Program, NewParamsChangeOnlyTheValues) {
  const std::string text =
      "param p = 2; param q = 3; param k = 1; a = [p, q]; l = cholesky([[p + 9, q], [q, 9]]); over x = p:q\n"
      "if(p > 1, x^p, q * x) + a[k] + l[2, 1] * normal(p, q) + poisson(p) + poisson(q) + sum(i in 1:2, a[i] "
      "* x)";
  const Model first = checked({text});
  for (const double value : {0.0, 0.5, 1.0, 3.0}) {
    const Model other = checked({.text = text, .settings = {{"p", value}, {"k", 2}}});
    EXPECT_EQ(listing(other.program), listing(first.program)) << value;
    EXPECT_NE(other.values, first.values);
  }
}

TEST(Program, NewDataOfTheSameLengthChangesOnlyTheValues) {
  const auto key = [](const std::vector<double>& y) {
    return listing(
        checked({.text = "param y[]; over m = 0:1; sum(i in 1:len(y), (y[i] - m)^2)", .data = {{"y", y}}})
            .program);
  };
  EXPECT_EQ(key({1, 2, 3}), key({0, 0, 0}));
  EXPECT_NE(key({1, 2, 3}), key({1, 2}));
}

TEST(Program, TheKeyHasNumbersButNoNamesOrPlaces) {
  const auto key = [](const char* text) { return listing(checked({text}).program); };
  EXPECT_EQ(key("out a = 2 * normal(0, 1)"), key("# Note\nz = normal(0, 1)\nout other = 2 * z"));
  EXPECT_NE(key("2 * normal(0, 1)"), key("2.0000000000000004 * normal(0, 1)"));
}

TEST(Program, MoreStepsMakeItNoLonger) {
  const std::string text = "const steps = 10; s = 1; for t in 1:steps { s *= exp(normal(0, 0.01)) }; s";
  const Program few = checked({text}).program;
  const Program many = checked({.text = text, .settings = {{"steps", 10'000}}}).program;
  EXPECT_EQ(many.code.size(), few.code.size());
  EXPECT_EQ(many.dimension, 10'000);
  EXPECT_EQ(many.cost - few.cost, 9'990 * 7);  // next, draw, multiply, exp, multiply, copy, end
}

TEST(Program, LoopsOverParamsAndDataAreRunBeforehand) {
  const Model model =
      checked({.text = "param y[]; n = len(y); centre = sum(i in 1:n, y[i]) / n\n"
                       "v = 0; for i in 1:n { v += (y[i] - centre)^2 / n }; v + uniform(0, 1)",
               .data = {{"y", std::vector(kMaxTableCells, 2.0)}}});
  EXPECT_EQ(count_of(model, Op::kLoop), 0);
  EXPECT_EQ(model.program.values, 1);
}

TEST(Program, WhatALoopDoesNotChangeIsComputedOnce) {
  const Model model = checked({"s = uniform(1, 2); sum(i in 1:1000, log(s) * i) + log(s)"});
  const auto position = [&](Op op) { return std::ranges::find(model.program.code, op, &Instruction::op); };
  EXPECT_EQ(count_of(model, Op::kLog), 1);
  EXPECT_LT(position(Op::kLog), position(Op::kLoop));
}

TEST(Program, SmallPowersNeedNoPow) {
  EXPECT_EQ(count_of(checked({"x^2 + x^7 + x^0.5 + x^-2 + x^-0.5 + e^x", {"x=1:2"}}), Op::kPow), 0);
}

TEST(Program, DividesOnlyWhereMultiplyingWouldRoundDifferently) {
  EXPECT_EQ(count_of(checked({"x/2 + x/64 + x/3", {"x=1:2"}}), Op::kDivide), 1);
}

TEST(Program, OnlyAKnownPoissonMeanIsFixed) {
  const Model model = checked({"param m = 3; poisson(m) + poisson(4) + poisson(uniform(1, 2))"});
  EXPECT_EQ(count_of(model, Op::kDrawFixedPoisson), 2);
  EXPECT_EQ(count_of(model, Op::kDrawPoisson), 1);
}

TEST(Program, IndicesAreExactInBothPrecisions) {
  const auto types = [](const std::string& index) {
    const Model model =
        checked({"a = [1, 2, 3, 4]; sum(i in 1:4, sum(j in 1:i, a[" + index + "] * normal(0, 1)))"});
    EXPECT_EQ(count_of(model, Op::kIndex), 0);
    EXPECT_EQ(model.program.dimension, 10);
    return model.program.registers;
  };
  EXPECT_THAT(types("i - j + 1"), Not(Contains(Type::kDouble)));
  EXPECT_THAT(types("ceil(i / 3)"), Contains(Type::kDouble));
  EXPECT_THAT(types("i * 1e9 * 4 - 4e9 * i + 1"), Contains(Type::kDouble));
}

TEST(Program, FlagsConstantResults) {
  const auto is_constant = [](const char* text) { return checked({text}).program.results[0].constant; };
  for (const char* text :
       {"3.14", "param p = 1; exp(p)", "over x = 0:-1; 1", "over v[3] = -1:1; 1", "over x = 2:2; x",
        "over x = 0:inf; 0", "t = 0; for i in 1:3 { t += i; z = normal(0, 1) }; t"}) {
    EXPECT_TRUE(is_constant(text)) << text;
  }
  for (const char* text : {"over x = 0:1; over y = 0:x; 1", "over x = 0:inf; 1", "normal(0, 1) > 100"}) {
    EXPECT_FALSE(is_constant(text)) << text;
  }
}

TEST(Program, FlagsResultsThatAreZeroOrOne) {
  const auto is_indicator = [](const char* text) {
    return checked({text, {"x=0:1"}}).program.results[0].indicator;
  };
  for (const char* text :
       {"x < 0.5 and x > 0.1", "bernoulli(x)", "1 - (x < 0.5)", "if(x, 1, 0)", "over v[2] = 0:1; v[1] < x",
        "hit = 0; for i in 1:9 { hit = hit or normal(0, 1) > 2 }; hit", "prod(i in 1:3, bernoulli(x))"}) {
    EXPECT_TRUE(is_indicator(text)) << text;
  }
  for (const char* text : {"x", "4 * (x < 0.5)", "over y = 0:2; x < y", "sum(i in 1:2, bernoulli(x))",
                           "a = 0; b = 0; for i in 1:3 { a = b; b = x }; a"}) {
    EXPECT_FALSE(is_indicator(text)) << text;
  }
}

}  // namespace
}  // namespace mcpi::model
