// Results and reports that are tables, or are named in long loops.
#include <gmock/gmock.h>

#include <array>

#include "model/eval/report.h"
#include "model/limits.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using ::testing::ElementsAre;

template <class Named>
std::vector<std::string> names_in(const std::vector<Named>& all) {
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Named::name);
  return names;
}

TEST(Results, OfATableAreNamedByCell) {
  const Model model = checked({"out a = [1, 2]; out m = [[3, 4], [5, 6]]; out r[7] = [8]"});
  EXPECT_THAT(names_in(model.program.results),
              ElementsAre("a[1]", "a[2]", "m[1,1]", "m[1,2]", "m[2,1]", "m[2,2]", "r[7,1]"));
  EXPECT_THAT(results_at(model, {}), ElementsAre(1, 2, 3, 4, 5, 6, 8));
}

TEST(Results, KeepTheValuesThatTheyWereNamedWith) {
  const std::vector<double> results =
      results_at(checked({"a = zeros(20); for i in 1:20 { a[i] = integer(1, 1) }; out r = a; a[1] = 2"}),
                 std::vector(20, 0.5));
  EXPECT_EQ(results, std::vector(20, 1.0));
}

TEST(Results, AreWeightedWhateverTheirForm) {
  for (const char* text : {"out r = zeros(n) + 2", "out r = cumsum(zeros(n) + x) * 0 + 2",
                           "for k in 1:n { out r[k] = 0 * x + 2 }"}) {
    for (const int n : {3, 5000}) {
      const Model model = checked({fmt::format("const n = {}; over x = 0:3; over y = x - 2:x; {}", n, text)});
      EXPECT_THAT(results_at(model, {0.5, 0.5}), ::testing::AllOf(::testing::SizeIs(n), ::testing::Each(12)))
          << text;
    }
  }
}

TEST(Results, OfALongLoopNeedNoMoreCode) {
  const Model model =
      checked({"x = integer(2, 2); out first = x\n"
               "for i in 1:100 { for j in 1:i { if mod(j, 2) == 1 { out odd[i, j] = x * i + j }; out all[i, "
               "j] = -j } }\n"
               "out last = 7"});
  EXPECT_LT(model.program.code.size(), 100U);
  std::vector<std::string> names = {"first"};
  std::vector<double> values = {2};
  for (int i = 1; i <= 100; ++i) {
    for (int j = 1; j <= i; ++j) {
      if (j % 2 == 1) {
        names.push_back(fmt::format("odd[{}, {}]", i, j));
        values.push_back(2 * i + j);
      }
      names.push_back(fmt::format("all[{}, {}]", i, j));
      values.push_back(-j);
    }
  }
  names.emplace_back("last");
  values.push_back(7);
  EXPECT_EQ(names_in(model.program.results), names);
  EXPECT_EQ(results_at(model, {0.5}), values);
  EXPECT_TRUE(model.program.results.back().constant);
}

// Each condition is true or false by a rounding, which a sample may do another way.
TEST(Results, OfALongLoopStayUnderTheirNames) {
  for (const char* body : {"if (i / 10)^3 <= i^3 / 1000 { out r[i] = i * x }",
                           "if (i / 10)^3 >= i^3 / 1000 { out r[i] = i * x }",
                           "for j in 1:3 { if j == 2 { break }; out r[i, j] = i }; y = x",
                           "if i > 300 and (i / 10)^3 < i^3 / 1000 { break }; out r[i] = i * x"}) {
    const Model model = checked({fmt::format("x = integer(1, 1); for i in 1:900 {{ {} }}", body)});
    const std::vector<double> values = results_at(model, {0.5});
    EXPECT_GT(values.size(), 256U);
    for (std::size_t k = 0; k < values.size(); ++k)
      ASSERT_EQ(values[k], std::stod(model.program.results[k].name.substr(2))) << body;
    EXPECT_EQ(count_of(model, Op::kLeave), 0);
  }
}

TEST(Results, OfALongLoopAreRefusedIfARoundingDecidesItsPasses) {
  for (const char* relation : {"<=", ">="}) {
    const std::string text = fmt::format(
        "x = normal(0, 1); for i in 1:900 {{ for j in 1:((i / 10)^3 {} i^3 / 1000) {{ out r[i] = x }} }}",
        relation);
    EXPECT_THAT(refusal_of({text}), ::testing::HasSubstr("index reaches"));
  }
}

TEST(Results, OfALoopTakeTheSameCoordinatesWrittenOutOrNot) {
  for (const int n : {8, kMaxResults}) {
    std::vector<double> points(n);
    for (int k = 0; double& point : points) point = (k++ % 4 + 0.5) / 4;
    const Model model =
        checked({fmt::format("t = 0; for k in 1:{} {{ t += integer(1, 4); out r[k] = t }}", n)});
    EXPECT_EQ(results_at(model, points).back(), 2.5 * n);
  }
}

TEST(Reports, OfATableTakeOnlyTheMeansThatEachCellNeeds) {
  const Model model =
      checked({"param p = 3; out a = normal(zeros(400), 1); out b = normal(0, 1)\n"
               "report q = p * mean(a) / mean(b); report one = mean(a)[7]"});
  ASSERT_EQ(model.program.reports.size(), 401U);
  const Report& report = model.program.reports[4];
  EXPECT_EQ(report.name, "q[5]");
  EXPECT_THAT(results_of(report), ElementsAre(4, 400));
  const Linearization line = linearize(report, model.values, std::array{4.0, 2.0});
  EXPECT_EQ(line.value, 6);
  EXPECT_THAT(line.gradient, ElementsAre(1.5, -3));
  EXPECT_THAT(results_of(model.program.reports.back()), ElementsAre(6));
}

TEST(Reports, OfALongLoopReadTheirParams) {
  const Model model =
      checked({"param p = 3; x = normal(0, p); for k in 1:2000 { out a[k] = x * k; report q[k] = p * k * "
               "mean(a[k]) }"});
  EXPECT_EQ(linearize(model.program.reports.at(1999), model.values, std::array{2.0}).value, 12'000);
}

TEST(Reports, MayPickAMeanByAParam) {
  const Model model = checked({"param k = 2; out a = normal(zeros(3), 1); report r = mean(a)[k]"});
  EXPECT_THAT(results_of(model.program.reports.at(0)), ElementsAre(1));
}

}  // namespace
}  // namespace mcpi::model
