#include "model/eval/report.h"

#include <gmock/gmock.h>

#include "model/lower/builtins.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;

Linearization linearized(const std::string& formula, const std::vector<double>& means) {
  const Model model =
      checked({"param p = 3; out a = normal(0, 1); out b = normal(0, 1); report r = " + formula});
  return linearize(model.program.reports.at(0), model.values, means);
}

TEST(Report, NamesJustTheResultsThatItUses) {
  const Model model =
      checked({"for k in 1:4 { out p[k] = normal(k, 1) }\n"
               "for k in 3:4 { report d[k] = mean(p[k]) - mean(p[1]) / mean(p[k]) }"});
  ASSERT_EQ(model.program.reports.size(), 2);
  EXPECT_EQ(model.program.reports[1].name, "d[4]");
  EXPECT_THAT(results_of(model.program.reports[1]), ElementsAre(3, 0));
}

TEST(Report, ARatioOfTinyMeansKeepsItsSlopes) {
  const Linearization line = linearized("p * mean(a) / mean(b)", {1e-177, 2e-177});
  EXPECT_DOUBLE_EQ(line.value, 1.5);
  EXPECT_THAT(line.gradient, ElementsAre(DoubleEq(1.5e177), DoubleEq(-0.75e177)));
}

TEST(Report, TheSideNotTakenHasNoSlope) {
  EXPECT_THAT(linearized("if(mean(a) > 0, sqrt(mean(a)), 2 * mean(a))", {-1}).gradient, ElementsAre(2));
  EXPECT_THAT(linearized("sum(i in 1:3, i * mean(a))", {1}).gradient, ElementsAre(6));
}

TEST(Report, EveryFunctionsSlopeMatchesADifference) {
  constexpr double kStep = 1e-6;
  for (const Builtin& function : functions()) {
    const std::string formula =
        fmt::format("{}(mean(a){}) * -mean(b)", function.name, function.arity == 1 ? "" : ", mean(b)");
    const std::vector<double> means = {function.name == "acosh" ? 1.3 : 0.3, 0.7};
    const Linearization line = linearized(formula, means);
    for (std::size_t k = 0; k < means.size(); ++k) {
      const auto shifted = [&](double step) {
        std::vector<double> moved = means;
        moved[k] += step;
        return linearized(formula, moved).value;
      };
      EXPECT_NEAR(line.gradient[k], (shifted(kStep) - shifted(-kStep)) / (2 * kStep), 1e-7) << formula;
    }
  }
}

}  // namespace
}  // namespace mcpi::model
