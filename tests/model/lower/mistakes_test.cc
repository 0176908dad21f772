// What the user is told about a model that is wrong or too large.
#include <gmock/gmock.h>

#include <cmath>

#include "model/limits.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The text has a '$' before the place that the message must point at.
void expect_mistakes(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (auto [text, message] : cases) {
    const std::size_t place = text.find('$');
    text.erase(place, 1);
    EXPECT_THAT(refusal_of({text}),
                AllOf(StartsWith(fmt::format("line 1, column {}: ", place + 1)), HasSubstr(message)));
  }
}

TEST(Mistakes, ShowTheLineWithACaret) {
  EXPECT_EQ(refusal_of({"\xef\xbb\xbf# \xc3\xa9\r\n\r\n\ta = sqr(2)  # \xc3\xa9\r\na"}),
            "line 3, column 6: unknown name 'sqr'; did you mean 'sqrt'?\n"
            "   a = sqr(2)  # \xc3\xa9\n"
            "       ^");
}

TEST(Mistakes, PointIntoTheCommandLinesVariables) {
  EXPECT_EQ(refusal_of({"x * y", {"x=0:1", "y=0:Inf"}}),
            "variable 2, column 5: unknown name 'Inf'; did you mean 'inf'?\n  y=0:Inf\n      ^");
  EXPECT_THAT(refusal_of({"x", {"x=0"}}), StartsWith("variable 1, column 4: expected ':'"));
  EXPECT_THAT(refusal_of({"x", {"x=0:1; y=2"}}), StartsWith("variable 1, column 6: expected the end"));
  EXPECT_THAT(refusal_of({"x", {""}}), StartsWith("variable 1, column 1: expected a name"));
  EXPECT_THAT(refusal_of({"over x = 0:2; x", {"x=0:1"}}), HasSubstr("already a variable of integration"));
}

TEST(Mistakes, CutLongLinesAndCleanOddBytes) {
  const std::string message =
      refusal_of({repeated("1+", 5000) + "oops #" + repeated("\x1b\xff\xf0\x9f\x98\x80", 5000)});
  EXPECT_THAT(message, AllOf(StartsWith("line 1, column 10001: "),
                             HasSubstr("\n  ..." + repeated("1+", 25) + "oops #??"),
                             EndsWith("...\n" + std::string(55, ' ') + "^")));
  EXPECT_THAT(refusal_of({std::string("\xff\xfex\0", 4)}), HasSubstr("UTF-16"));
}

TEST(Mistakes, InSyntax) {
  expect_mistakes({{"2$x", "write '*'"},
                   {"(1)$(2)", "write '*'"},
                   {"1 +$", "expected a value"},
                   {"exp$(1\nb = 2", "not closed"},
                   {"1$)", "expected an operator"},
                   {"for i in 1:2 ${ a = 1", "not closed"},
                   {"a = 1 +$\n2", "only brackets continue"},
                   {"0 < 1 $< 2", "do not chain"},
                   {"1 $&& 1", "write 'and'"},
                   {"1 $− 1", "write '-'"},
                   {"$σ = 1", "ASCII"},
                   {"1 $\x01", "byte 0x01"},
                   {"1 $// note", "'#'"},
                   {"$1e999", "range of double"},
                   {"$1..5", "1:5"},
                   {"x = 0$:1", "over x"},
                   {"if(1 $= 1, 1, 1)", "'=='"},
                   {"1 + 1 $= 2", "'=='"},
                   {"a = $[]", "empty"},
                   {"a = 1; out $a", "'out a = a'"},
                   {"a = 1; b = 2; out $a, b", "'out a = a'"},
                   {"out a = 1; report $a\n", "'report a = a'"},
                   {"for i in 1:2 { $param p = 1 }", "outside loops"}});
}

TEST(Mistakes, FromOtherLanguagesGetTheirCure) {
  expect_mistakes({{"x = [1, 2]; x[$0]", "the first cell is a[1]"},
                   {"x = [1, 2]; x[$-1]", "a[len(a)]"},
                   {"x = [1, 2]; x[$end]", "len(a)"},
                   {"x = [1, 2]; $x(1)", "square brackets"},
                   {"x = [1, 2]; sum(x[1$:2])", "in a loop"},
                   {"x $<- 3; x", "write '='"},
                   {"x = $c(1, 2)", "[1, 2, 3]"},
                   {"x = [1, 2$; 3, 4]", "[[1, 2], [3, 4]]"},
                   {"x = [1]; x $.* x", "write '*'"},
                   {"x = [1]; x $%*% x", "write '@'"},
                   {"$np.exp(1)", "write 'exp'"},
                   {"$NORM.INV(0.3, 0, 1)", "norminv(p)"},
                   {"$rnorm(1)", "normal(mean, sd)"},
                   {"$= 1 + 1", "no '='"},
                   {"$gamma(2, 3)", "gamma_dist(shape, scale)"},
                   {"$beta(2, 3)", "beta_dist(a, b)"},
                   {"for i in $range(3) { }", "1:n"},
                   {"for $(i in 1:3) { }", "for i in 1:n"},
                   {"if 1 > 0$: x = 2", "braces"},
                   {"if 1 { } $elif 1 { }", "else if"},
                   {"def f(x) { $return x }", "last line"},
                   {"x = 1; while x < 3 ${ x += 1 }", "limit 1000"}});
}

TEST(Mistakes, InFunctions) {
  expect_mistakes({{"def f(x) = $f(x)", "cannot call itself"},
                   {"def f(x) = $g(x); def g(x) = f(x); g(1)", "the lines below it"},
                   {"def f(x) = x; def $f(y) = y", "already a function"},
                   {"def f(x, $x) = 1", "two arguments"},
                   {"def f(x) = x; $f(1, 2)", "f(x), not with 2"},
                   {"def f(x) = x + $k; k = 1; f(1)", "only the names above it"},
                   {"k = 1; def f(x) { $k = 2; x }; f(1)", "not set it"},
                   {"def f(x) { y = x $}", "ends with its value"},
                   {"def f(x) { $out a = x; x }", "outside functions"},
                   {"def f(x) { y = x; y }; f(1) + $y", "inside a function"},
                   {"def f() = $normal(0, 1); out a = 1; report r = mean(a) * f()", "cannot draw"}});
}

TEST(Mistakes, InBranchesAndWhileLoops) {
  expect_mistakes({{"$break", "in a loop"},
                   {"$else { }", "follows no"},
                   {"if normal(0, 1) > 0 { y = 2 }; $y", "one side"},
                   {"if normal(0, 1) > 0 { $out a = 1 }", "same results"},
                   {"$while normal(0, 1) > 0 limit 3 { out a = 1 }", "same results"},
                   {"param p = 5; while 0 limit $p { }", "'const'"},
                   {"while 0 limit $0 { }", "from 1"},
                   {"$while 1 limit 5 { }; 1", "still true after its limit of 5"},
                   {"param p = 1; $assert(p < 1); 1", "assertion is false"}});
}

TEST(Mistakes, InTableArithmetic) {
  expect_mistakes({{"[1, 2] $+ [1, 2, 3]", "length 2 and a table of length 3"},
                   {"[[1, 2]] $@ [1, 2, 3]", "a 1 by 2 matrix by a table of length 3"},
                   {"2 $@ [1]", "write '*'"},
                   {"sum($1)", "where a table is needed"},
                   {"sort($[[1]])", "one index"},
                   {"x = 1; x = $[1, 2]", "start it as a table"},
                   {"$interp(1, [2, 1], [1, 2])", "knot 2 is 1, after 2"},
                   {"$interp(1, [1, 2], [1, 2, 3])", "2 knots, but 3 values"},
                   {"$interp2(1, 1, [1, 2], [1], [[1, 2]])", "2 by 1"},
                   {"choice($[1, -1])", "not negative"},
                   {"$out a[1] = [[1]]", "two indices"},
                   {"out a = $[1, 1 / 0]", "'a[2]' is infinite"}});
}

TEST(Mistakes, InNames) {
  expect_mistakes({{"$x^2", "x=0:1"},
                   {"strike = 1; $stirke", "did you mean 'strike'?"},
                   {"$s += 1", "unknown name"},
                   {"$sin", "sin(x)"},
                   {"a = 1; $a(2)", "write '*'"},
                   {"$normal(1)", "normal(mean, sd), not with 1 argument"},
                   {"for i in 1:2 { t = i }; $t", "inside a loop"},
                   {"param p = 1; $p = 2", "is a param"},
                   {"for i in 1:2 { $i = 2 }", "loop's variable"},
                   {"param p = 1; const c = $p", "cannot depend on a param"},
                   {"param p = $normal(0, 1)", "cannot depend on a draw"},
                   {"param $y[]; 1", "send it as data"}});
}

TEST(Mistakes, InResults) {
  expect_mistakes({{"$", "no result"},
                   {"$a = 1", "no result"},
                   {"$1; 2", "not used"},
                   {"out a = 1; $2", "not used"},
                   {"$1/0", "infinite in every sample"},
                   {"for i in 1:2 { out $a = i }", "a[i]"},
                   {"out a = 1; out b = $a", "report r = mean(a)"},
                   {"out a = 1; report r = $a", "mean(a)"},
                   {"out a = 1; out b = $mean(a)", "belongs in a report"},
                   {"out a[1] = 1; report r = mean($a[2])", "a[2]"},
                   {"x = normal(0, 1); out a = x; report r = mean(a) * $x", "differs between samples"},
                   {"out a = 1; report r = mean(a) * $normal(0, 1)", "cannot draw"},
                   {"out a = 1; report r = $2", "must take"},
                   {"t = [1]; out a = 1; report r = t[$mean(a)]", "cannot be an index"}});
}

TEST(Mistakes, InStatistics) {
  expect_mistakes(
      {{"report q = quantile(normal(0, 1), $99)", "for 99%, write 0.99"},
       {"report q = shortfall(normal(0, 1), $[0.5, 1])", "p is 1, but must lie between 0 and 1"},
       {"x = normal(0, 1); report q = quantile(x, $mean(x))", "cannot depend on a statistic"},
       {"report q = $quantile(normal(0, 1))", "quantile(y, p), not with 1 argument"},
       {"report h = histogram(normal(0, 1), $2.5)", "whole number from 1 to 10000"},
       {"report h = histogram(normal(0, 1), 5, $1, 1)", "must be finite and rise"},
       {"report h = histogram(normal(0, 1), 5, $0, inf)", "must be finite and rise"},
       {"report h = histogram(normal(0, 1), 50, $1e16, 1e16 + 2)", "too narrow"},
       {"report h = 2 * $histogram(normal(0, 1), 5)", "the whole of its report"},
       {"report h = histogram($normal(zeros(2), 1), 5)", "pick a cell"},
       {"x = normal(0, 1); report v = mean((x - $mean(x))^2)", "not inside another statistic"},
       {"def f(m) = mean(normal(0, 1) - $m); report v = f(mean(normal(0, 1)))", "inside another"},
       {"x = normal(0, 1); out s = $sd(x)", "belongs in a report"},
       {"x = normal(0, 1); report s = $std(x)", "write 'sd(y)'"},
       {"over x = 0:1; report s = sd($x)", "give their density with log_weight"},
       {"over x = 0:1; report h = histogram($x, 5)", "histogram(y, bins, low, high, w)"},
       {"$log_weight(normal(0, 1) > 0)", "log_weight(log(c))"},
       {"report q = sd(normal(0, 1)); report w = 2 * $q", "repeat its formula"},
       {"w = $log_weight(1)", "a line of its own"},
       {"log_weight($[1, 2])", "sum(a)"},
       {"def f(v) { $log_weight(v); v }; report r = f(mean(normal(0, 1)))", "cannot weigh"},
       {"x = normal(0, 1); for k in 1:999 { out a[k] = x; $report s[k] = sd(k * x) }", "names of results"}});
  EXPECT_THAT(refusal_of({"report q = quantile(normal(0, 1), cumsum(zeros(1025) + 1) / 1026)"}),
              HasSubstr("1024 quantiles"));
  EXPECT_THAT(refusal_of({"x = normal(0, 1); log_weight(x); out log_evidence = x"}),
              HasSubstr("call yours something else"));
}

TEST(Mistakes, InTablesAndLoops) {
  expect_mistakes({{"a = [1, 2]; a[$0]", "from 1 to 2"},
                   {"a = [1, 2]; a[$1.5]", "whole number"},
                   {"a = [1]; if $a { }", "a[1]"},
                   {"a = [1, 2]; sum(i in 1:2, a[$i + 1] * normal(0, 1))", "reaches 3"},
                   {"a = [1, 2]; for i in 1:2 { unused = a[$i / 2] * normal(0, 1) }; 1", "reaches 0.5"},
                   {"m = [[1, 2], [3, 4]]; m[1, $3]", "from 1 to 2"},
                   {"m = [[1]]; $m[1, 1, 1]", "a row and a column"},
                   {"m = [[1, 2], $[3]]", "length 1"},
                   {"a = [1]; a = $[1, 2]", "keep its shape"},
                   {"a = 1; $a[1]", "not a table"},
                   {"param n = 2; z = zeros($n)", "'const'"},
                   {"param n = 2; sum(i in 1:$n, i)", "'const'"},
                   {"sum(i in $1:poisson(3), i)", "only constants"},
                   {"sum(i in 1:$2.5, i)", "whole number"},
                   {"l = cholesky($[[1, 2], [2, 1]])", "positive semidefinite"},
                   {"l = cholesky($[[1, 0], [0.5, 1]])", "symmetric"},
                   {"l = cholesky($[[normal(0, 1)]])", "constants and params"}});
}

TEST(Mistakes, InDistributions) {
  expect_mistakes({{"$normal(0, -1)", "negative"},
                   {"$exponential(0)", "above 0"},
                   {"$weibull(1, -1)", "scale"},
                   {"$poisson(-1)", "mean"},
                   {"$bernoulli(1.5)", "0 to 1"},
                   {"$integer(6, 1)", "first"},
                   {"$integer(0.5, 2)", "whole"},
                   {"$uniform(0, inf)", "finite"},
                   {"over x = 0:$log(-1); x", "NaN"}});
}

TEST(Mistakes, InSettingsAndData) {
  const auto refusal = [](const std::vector<Setting>& settings, const std::vector<Data>& data) {
    return refusal_of({"param strike = 1; param y[]; strike", {}, settings, data});
  };
  EXPECT_THAT(refusal({{"strik", 1}}, {}), HasSubstr("did you mean 'strike'?"));
  EXPECT_THAT(refusal({{repeated("\xff\n", 9000), 1}}, {}), HasSubstr("no param or const"));
  EXPECT_THAT(refusal({{"strike", 1}, {"strike", 2}}, {}), HasSubstr("twice"));
  EXPECT_THAT(refusal({{"strike", std::nan("")}}, {}), HasSubstr("NaN"));
  EXPECT_THAT(refusal({{"y", 1}}, {}), HasSubstr("send it as data"));
  EXPECT_THAT(refusal({}, {{"z", {1}}}), HasSubstr("param z[]"));
  EXPECT_THAT(refusal({}, {{"y", {}}}), HasSubstr("empty"));
  EXPECT_THAT(refusal({}, {{"y", {1, HUGE_VAL}}}), HasSubstr("value 2"));
  EXPECT_THAT(refusal({}, {{"y", std::vector(kMaxTableCells + 1, 0.0)}}), HasSubstr("limit"));
}

TEST(Mistakes, InTheShapeOfData) {
  const auto refusal = [](const char* text, std::size_t columns) {
    return refusal_of({.text = text, .data = {{"m", {1, 2, 3, 4}, columns}}});
  };
  EXPECT_THAT(refusal("param m[,]; sum(m)", 0), HasSubstr("send a matrix"));
  EXPECT_THAT(refusal("param m[,]; sum(m)", 3), HasSubstr("do not fill rows of 3"));
  EXPECT_THAT(refusal("param m[]; sum(m)", 2), HasSubstr("param m[,]"));
  EXPECT_EQ(refusal("param m[]; m[4]", 1), "accepted");
  EXPECT_EQ(refusal("param m[]; m[4]", 4), "accepted");
}

// f0 to fn, each of which calls the one before it so many times.
std::string tower_of_calls(int height, int calls) {
  std::string text = "def f0(x) = sin(x)\n";
  for (int k = 1; k <= height; ++k)
    text += fmt::format("def f{}(x) = {}x{}\n", k, repeated(fmt::format("f{}(", k - 1), calls),
                        repeated(")", calls));
  return text + fmt::format("f{}", height);
}

TEST(Limits, AreNamed) {
  for (const auto& [text, limit] : std::vector<std::pair<std::string, int>>{
           {repeated(" ", kMaxTextBytes + 1), kMaxTextBytes},
           {repeated("a", kMaxNameLength + 1), kMaxNameLength},
           {repeated("(", 100'000), kMaxNesting},
           {repeated("-", 100'000), kMaxNesting},
           {repeated("2^", 100'000), kMaxNesting},
           {repeated("not ", 50'000), kMaxNesting},
           {repeated("for i in 1:1 {", 10'000), kMaxNesting},
           {"for k in 1:1e9 { out a[k] = k }", kMaxResults},
           {"out a = normal(zeros(10001), 1)", kMaxResults},
           {repeated("if 1 {", 10'000), kMaxNesting},
           {"if 0 { }" + repeated(" else if 0 { }", 10'000), kMaxNesting},
           {tower_of_calls(1000, 1) + "(1)", kMaxNesting},
           {tower_of_calls(20, 2) + "(normal(0, 1))", kMaxInstructions},
           {tower_of_calls(15, 4) + "(1)", kMaxCheckingSteps},
           {"while normal(0, 1) > 0 limit 1e9 { }; 1", kMaxDimension},
           {"sort(normal(zeros(2049), 1))", kMaxSortedCells},
           {"sum(i in 1:1e9, normal(0, 1))", kMaxDimension},
           {"x = normal(0, 1); sum(i in 1:1e9, sum(j in 1:1e9, x))", kMaxCost},
           {"x = uniform(1, 2); sum(i in 1:1e5, poisson(x + i))", kMaxCost},
           {"z = zeros(8000); k = poisson(1); for i in 1:1e4 { z[k] = i }; z[1]", kMaxCost},
           {"over v[200000] = 0:1; w = v; 1", kMaxWritableCells},
           {"x = normal(0, 1); x" + repeated("+x", 100'000), kMaxInstructions},
           {"z = zeros(1e5, 1e5)", kMaxTableCells},
           {"z = zeros(250000); for k in 1:9 { z[1] = k; out a[k] = z[integer(1, 2)] }", kMaxValues},
           {"sum(i in 1:1e18, i)", kMaxLoopBound},
           {"for i in 1:1e9 { for j in 1:1e9 { } }", kMaxCheckingSteps},
           {"for i in 1:1e9 { z = zeros(250000) }", kMaxCheckingSteps}}) {
    EXPECT_THAT(refusal_of({text}), HasSubstr(fmt::format("limit of {}", limit))) << text.substr(0, 60);
  }
}

TEST(Limits, LeaveRoomForLongModels) {
  EXPECT_EQ(value_of("1" + repeated("+1", 100'000)), 100'001);
  EXPECT_EQ(value_of("1" + repeated(" and 1", 40'000)), 1);
  EXPECT_EQ(value_of(repeated("(", kMaxNesting - 1) + "1" + repeated(")", kMaxNesting - 1)), 1);
  const Model model = checked({.text = "param y[]; m = integer(1, 1); sum(i in 1:len(y), (y[i] - m)^2)",
                               .data = {{"y", std::vector(kMaxTableCells, 3.0)}}});
  EXPECT_EQ(evaluate(model, {{0}})[0], 4 * kMaxTableCells);
}

std::string fault_of(const Source& source, double u) {
  const Model model = checked(source);
  return describe_fault(model, std::vector(model.program.dimension, word_at(u)), 0);
}

TEST(Faults, NameThePointAndTheCause) {
  EXPECT_EQ(fault_of({"1 + log(x - 0.5)", {"x=0:1"}}, 0.25),
            "'result' is NaN at x = 0.2500000001: log(-0.2499999999) is not finite (line 1, column 5)");
  EXPECT_THAT(fault_of({"over v[2] = 0:4; v[1] / floor(normal(0, 1) + 1)"}, 0.25),
              AllOf(HasSubstr("inf at v[1] = 1, v[2] = 1, draw 3 = -0.67448974"), HasSubstr(": 1 / 0 is")));
  EXPECT_THAT(fault_of({"if(x > 1, log(-x), sqrt(-x))", {"x=0:1"}}, 0.25), HasSubstr("sqrt("));
  EXPECT_THAT(fault_of({"exp(100 + x)", {"x=0:1"}}, 0.25),
              HasSubstr("though in double precision it is 3.45"));
  EXPECT_THAT(fault_of({"log(sum(i in 1:999, normal(0, 1)))"}, 0.25), HasSubstr(", ...: log("));
}

TEST(Faults, SayWhenAnIndexIsOutOfRange) {
  for (const char* text : {"a = [1, 2]; a[integer(1, 3)]", "a = [1, 2]; a[integer(1, 3)] = 0; a[1]",
                           "a = zeros(2, 2); a[1, integer(1, 3)]"}) {
    EXPECT_THAT(fault_of({text}, 0.9), HasSubstr("the index 3 is not a whole number from 1 to 2")) << text;
  }
}

}  // namespace
}  // namespace mcpi::model
