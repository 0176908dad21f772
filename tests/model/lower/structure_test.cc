// Functions, branches, while loops and assertions.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

double first_at(const std::string& text, const std::vector<double>& points) {
  return results_at(checked({text}), points)[0];
}

TEST(Functions, TakeAndGiveNumbersAndTables) {
  EXPECT_EQ(value_of("def call(s, k) = max(s - k, 0); call(5, 3) + sum(call([1, 4, 9], 3))"), 9);
  EXPECT_EQ(value_of("k = 2; def f() = k; k = 3; f()"), 3);
  EXPECT_EQ(value_of("def f(x) { y = x + 1; y * y }; y = 10; f(f(1)) + y"), 35);
  EXPECT_EQ(value_of("def exp(x) = 7; exp(0)"), 7);
}

TEST(Functions, LeaveTheirCallersArgumentsAlone) {
  for (const char* size : {"3", "300"}) {
    EXPECT_EQ(value_of(fmt::format(
                  "def f(a) {{ a[1] = 9; a[1] }}; a = integer(zeros({}) + 1, 1); f(a) + a[1]", size)),
              10);
  }
}

TEST(Functions, DrawAnewAtEachCallAndTakeEachArgumentOnce) {
  EXPECT_EQ(first_at("def die() = integer(1, 4); 10 * die() + die()", {0.1, 0.9}), 14);
  EXPECT_EQ(first_at("def twice(x) = x + x; twice(integer(1, 4))", {0.6}), 6);
}

TEST(Functions, ServeInReports) {
  const Model model =
      checked({"def ratio(a, b) { q = a / b; q }; out a = 1; out b = 2; report r = ratio(mean(a), mean(b))"});
  EXPECT_EQ(model.program.reports.at(0).statistics.size(), 2U);
}

TEST(Branches, RunOneSideAndGiveEverySideItsCoordinates) {
  const std::string text =
      "u = integer(1, 3)\n"
      "if u == 1 { y = integer(1, 4) } else if u == 2 { y = 10 * integer(1, 4) }\n"
      "else { y = 100 * integer(1, 4) }\n"
      "y";
  EXPECT_EQ(first_at(text, {0.1, 0.3, 0.6, 0.9}), 2);
  EXPECT_EQ(first_at(text, {0.5, 0.3, 0.6, 0.9}), 30);
  EXPECT_EQ(first_at(text, {0.9, 0.3, 0.6, 0.9}), 400);
}

TEST(Branches, HideWhatGoesWrongOnTheOtherSide) {
  EXPECT_EQ(value_of("x = -integer(1, 1); y = 2; if x > 0 { y = log(x); assert(0) }; y"), 2);
  EXPECT_EQ(value_of("a = zeros(2); k = integer(3, 3); if k <= 2 { a[k] = 1 }; sum(a)"), 0);
  EXPECT_TRUE(std::isnan(value_of("y = 1; if log(-integer(1, 1)) > 0 { y = 2 }; y")));
}

TEST(Branches, AcceptAnIndexThatTheConditionKeepsInRange) {
  EXPECT_EQ(
      value_of("a = [1, 2, 4]; t = integer(0, 0); for i in 1:3 { if i > 1 { t += a[i] - a[i - 1] } }; t"), 3);
  EXPECT_EQ(value_of("a = [1, 2, 4]; i = 1; while i <= 3 and a[i] > 0 limit 9 { i += 1 }; i"), 4);
}

TEST(Branches, LeaveTheirWordsFreeAsNames) {
  EXPECT_EQ(
      value_of("if = 2; limit = 3; assert = 4; choice = 5; if(if > 1, if * limit * assert * choice, 0)"),
      120);
  EXPECT_EQ(value_of("limit = 3; n = 0; while n < limit limit 5 { n += 1 }; n"), 3);
  EXPECT_EQ(value_of("x = -4; x <-3"), 1);
}

TEST(WhileLoops, OwnTheCoordinatesOfEveryPass) {
  const std::string text = "n = 0; while bernoulli(0.5) limit 3 { n += 1 }; 10 * n + integer(1, 4)";
  EXPECT_EQ(first_at(text, {0.1, 0.9, 0.9, 0.9, 0.6}), 3);
  EXPECT_EQ(first_at(text, {0.9, 0.9, 0.1, 0.9, 0.3}), 22);
  EXPECT_EQ(first_at(text, {0.9, 0.9, 0.9, 0.1, 0.9}), 34);
}

TEST(WhileLoops, CanBeLeftByAMachine) {
  const Model model = checked({"x = 0; while x < 1 limit 50 { x += uniform(0, 1) * uniform(0, 1) }; x"});
  const auto leave = std::ranges::find(model.program.code, Op::kLeave, &Instruction::op);
  ASSERT_NE(leave, model.program.code.end());
  EXPECT_EQ(leave->n, 2);
}

TEST(WhileLoops, ThatNeedNoSampleRunBeforehand) {
  const Model model =
      checked({"param a = 2; x = a; while abs(x * x - a) > 1e-15 limit 1e9 { x = (x + a / x) / 2 }; x"});
  EXPECT_EQ(count_of(model, Op::kLoop), 0);
  EXPECT_DOUBLE_EQ(results_at(model, {})[0], std::sqrt(2));
}

TEST(Break, SkipsTheRestOfTheInnermostLoop) {
  for (const char* three : {"3", "integer(3, 3)"}) {
    EXPECT_EQ(
        value_of(fmt::format(
            "k = {}; t = 0; for j in 1:2 {{ for i in 1:9 {{ if i == k {{ break }}; t += i }}; t *= 10 }}; t",
            three)),
        330);
    EXPECT_EQ(
        value_of(fmt::format("k = {}; n = 0; while 1 limit 3 {{ n += 1; if n == k {{ break }} }}; n", three)),
        3);
  }
}

TEST(Rules, FailASampleWithTheirLineAndPoint) {
  const auto fault = [](const std::string& text) {
    const Model model = checked({text});
    const std::vector words(model.program.dimension, word_at(0.75));
    const std::vector<double> results = evaluate(model, words);
    const auto bad = std::ranges::find_if(results, [](double x) { return std::isnan(x); });
    return bad == results.end() ? "none"
                                : describe_fault(model, words, static_cast<int>(bad - results.begin()));
  };
  EXPECT_THAT(fault("over x = 0:4\nassert(x < 2)\nout a = 1"),
              AllOf(HasSubstr("line 2, column 1: this assertion is false"), HasSubstr("x = 3")));
  EXPECT_THAT(fault("n = 0\nwhile bernoulli(0.5) limit 4 { n += 1 }\nout a = zeros(300)"),
              HasSubstr("line 2, column 1: this loop's condition is still true after its limit of 4"));
  EXPECT_THAT(fault("def f(x) {\n assert(x < 0); x }\nsum(i in 1:20, f(uniform(0, 1)))"),
              HasSubstr("line 2"));
  EXPECT_THAT(fault("x = uniform(0, 1); for k in 1:999 { assert(x < 0.5); out r[k] = x }"),
              HasSubstr("assertion"));
  EXPECT_THAT(fault("interp(0, [uniform(0, 1), 0.5], [1, 2])"), HasSubstr("knots must rise"));
  EXPECT_THAT(fault("choice([1, -uniform(0, 1)])"), HasSubstr("weights"));
  EXPECT_EQ(fault("x = uniform(0, 1); assert(x > 0.5); x"), "none");
}

}  // namespace
}  // namespace mcpi::model
