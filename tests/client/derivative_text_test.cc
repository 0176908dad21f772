// How params are listed, and how the terminal and CSV show derivatives.
#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

#include "client/cli/comparison_table.h"
#include "client/cli/report.h"
#include "client/cli/result_csv.h"
#include "client/cli/sweep_table.h"
#include "client/param_list.h"
#include "tests/client/replies.h"

namespace mcpi::cli {
namespace {

using namespace replies;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// Its bound is 0.5.
void add_derivative(v1::EstimateResponse& run, const std::string& of, const std::string& param,
                    v1::DerivativeMethod method = v1::DERIVATIVE_METHOD_PATHWISE, double step = 0,
                    double bias = 0) {
  v1::Derivative& derivative = *run.add_derivatives();
  derivative.set_result(run.results_size());
  derivative.set_method(method);
  derivative.set_step(step);
  derivative.set_bias(bias);
  add_result(run, fmt::format("d({})/d({})", of, param), 1);
}

v1::EstimateResponse run_with_each_method() {
  v1::EstimateResponse run = run_of(1024);
  add_result(run, "y", 1);
  add_derivative(run, "y", "a");
  add_derivative(run, "y", "b", v1::DERIVATIVE_METHOD_SMOOTHED, 0, 0.01);
  add_derivative(run, "y", "c", v1::DERIVATIVE_METHOD_DIFFERENCES, 0.125, 0.25);
  return run;
}

std::vector<std::string> tables_of(const v1::EstimateResponse& run) {
  return {format_report(run), format_sweep(sweep_of({run})), format_comparison({run}, {}, {})};
}

TEST(ParamList, SplitsAtCommasOutsideBrackets) {
  EXPECT_THAT(client::split_param_list(" m[1, 2] ,rate,\tw [3]"), ElementsAre("m[1,2]", "rate", "w[3]"));
  for (const auto& [list, fault] : {std::pair{"", "empty name"},
                                    {"a, ,b", "empty name"},
                                    {"a,", "empty name"},
                                    {"m[1,a", "unmatched"},
                                    {"m]1[", "unmatched"},
                                    {"caf\xe9", "character"}}) {
    EXPECT_THAT([text = list] { client::split_param_list(text); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr(fault)));
  }
}

TEST(Derivatives, EachRowNamesItsMethodAndANotableBias) {
  v1::EstimateResponse run = run_with_each_method();
  add_warning(run, v1::WARNING_CODE_NO_DERIVATIVE, "d(y)/d(c)", "it may jump");
  for (const std::string& text : tables_of(run)) {
    EXPECT_THAT(text, ContainsRegex("d\\(a\\)[^\n]* pathwise\n"));
    EXPECT_THAT(text, ContainsRegex("d\\(b\\)[^\n]* smoothed\n"));
    EXPECT_THAT(text, HasSubstr(" differences, step 0.12, bias 0.25  (no derivative)\n"));
    EXPECT_THAT(text, ContainsRegex("bias +a notable part of 1 bound,"));
  }
}

TEST(Derivatives, HundredsAreShownInBriefAndTheirMethodsCounted) {
  v1::EstimateResponse run = run_of(1024);
  for (int i = 1; i <= 10; ++i) add_result(run, fmt::format("y{}", i), i);
  for (int i = 0; i < 500; ++i) {
    add_derivative(run, fmt::format("y{}", i / 50 + 1), fmt::format("p{}", i % 50 + 1),
                   i == 250 ? v1::DERIVATIVE_METHOD_DIFFERENCES : v1::DERIVATIVE_METHOD_PATHWISE);
  }
  for (const std::string& text : tables_of(run)) {
    for (const char* shown : {"\ny10 ", "\nd(y1)/d(p20) ", "\n... 460 more\nd(y10)/d(p31) ", "shown in brief",
                              "499 pathwise, 1 differences\n"}) {
      EXPECT_THAT(text, HasSubstr(shown));
    }
    EXPECT_LT(std::ranges::count(text, '\n'), 70);
  }
}

TEST(Derivatives, AGapCountsTheGapsInIt) {
  v1::EstimateResponse run = run_of(1024);
  for (int i = 0; i < 1000; ++i)
    add_derivative(run, fmt::format("y[{}]", i / 10 + 1), fmt::format("p{}", i % 10));
  std::size_t results = 0;
  for (const client::BriefLine& line : client::in_brief(client::result_names(run)))
    results += std::max<std::size_t>(line.left_out, 1);
  EXPECT_EQ(results, 1000);
}

TEST(Derivatives, TheIndicesOfTheResultAndTheParamsMakeOneTable) {
  const auto tables = client::find_tables({"d(p[3])/d(w[2])", "d(p[3])/d(spot)", "d2(y)/d(w[1])2",
                                           "d2(y)/d(w[1])d(w[2])", "first(y, x1)", "total(r[1, 2], x1)"});
  const auto is_table = [](const std::string& name, const std::vector<double>& indices) {
    return testing::FieldsAre(name, ElementsAre(testing::FieldsAre(testing::_, indices)));
  };
  EXPECT_THAT(tables, ElementsAre(is_table("d(p)/d(w)", {3, 2}), is_table("d(p)/d(spot)", {3}),
                                  is_table("d2(y)/d(w)2", {1}), is_table("d2(y)/d(w)d(w)", {1, 2}),
                                  is_table("first(y, x1)", {}), is_table("total(r, x1)", {1, 2})));
}

TEST(Derivatives, CsvEndsWithTheMethod) {
  v1::EstimateResponse run = run_with_each_method();
  EXPECT_EQ(format_csv(run),
            "result,estimate,standard_error,lower,upper,confidence,samples,remarks,method,step,bias\n"
            "y,1,0.25,0.5,1.5,0.95,1024,,,,\n"
            "d(y)/d(a),1,0.25,0.5,1.5,0.95,1024,,pathwise,,0\n"
            "d(y)/d(b),1,0.25,0.5,1.5,0.95,1024,,smoothed,,0.01\n"
            "d(y)/d(c),1,0.25,0.5,1.5,0.95,1024,,differences,0.125,0.25\n");
  std::vector<v1::SweepPoint> points = sweep_of({run});
  points[0].mutable_settings(0)->set_name("step");
  EXPECT_THAT(format_sweep_csv(points), testing::StartsWith("param step,result,"));
}

TEST(Derivatives, OneThatPointsAtNoResultIsPassedOver) {
  v1::EstimateResponse run = run_with_each_method();
  run.mutable_derivatives(0)->set_result(4);
  run.add_sensitivities()->set_total(4);
  for (const std::string& text : tables_of(run)) EXPECT_THAT(text, Not(HasSubstr("pathwise")));
  EXPECT_THAT(format_csv(run), Not(HasSubstr("pathwise")));
}

}  // namespace
}  // namespace mcpi::cli
