// How the terminal and plots rank a result's inputs.
#include <gmock/gmock.h>

#include <algorithm>

#include "client/cli/report.h"
#include "client/cli/sweep_table.h"
#include "client/plot/plots.h"
#include "client/plot/ranking_chart.h"
#include "tests/client/replies.h"

namespace mcpi {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

void add_indices(v1::EstimateResponse& run, const std::string& of, const std::string& input, double first,
                 double total) {
  v1::Sensitivity& sensitivity = *run.add_sensitivities();
  sensitivity.set_of(of);
  sensitivity.set_input(input);
  sensitivity.set_first(run.results_size());
  sensitivity.set_total(run.results_size() + 1);
  replies::add_result(run, fmt::format("first({}, {})", of, input), first, 0.1);
  replies::add_result(run, fmt::format("total({}, {})", of, input), total, 0.1);
}

v1::EstimateResponse ranked_run(const std::string& of = "y", const std::string& greater = "b") {
  v1::EstimateResponse run = replies::run_of(1024);
  replies::add_result(run, of, 1);
  add_indices(run, of, "a", 0.1, 0.2);
  add_indices(run, of, greater, 0.1, 0.9);
  return run;
}

// The later inputs matter more.
v1::EstimateResponse run_with_indices(int results, int inputs) {
  v1::EstimateResponse run = replies::run_of(1024);
  for (int k = 1; k <= results; ++k) {
    for (int i = 1; i <= inputs; ++i)
      add_indices(run, fmt::format("y{}", k), fmt::format("x{}", i), 0, i / 100.0);
  }
  return run;
}

TEST(Ranking, TheTerminalPutsTheGreatestTotalFirst) {
  v1::EstimateResponse run = ranked_run();
  replies::add_warning(run, v1::WARNING_CODE_HEAVY_TAIL, "total(y, a)", "a doubt");
  const std::string report = cli::format_report(run);
  EXPECT_THAT(report, HasSubstr("result  input  first  +/-   total  +/-   share of the variance\n"
                                "y       b      0.10   0.10  0.90   0.10  ███░░░░░░░░░░░░░░░░░░░░░░░░\n"
                                "        a      0.10   0.10  0.20   0.10  ███░░░                        "
                                "  (total: heavy tail)\n"));
  EXPECT_THAT(report, AllOf(Not(HasSubstr("first(y")), Not(HasSubstr("in brief"))));
  EXPECT_THAT(cli::format_sweep(replies::sweep_of({run})), ContainsRegex("\ny +1 +b 0.90, a 0.20\n"));
}

TEST(Ranking, OfManyInputsThoseThatMatterMostAreShown) {
  for (const int results : {1, 3, 40}) {
    const std::string report = cli::format_report(run_with_indices(results, 64));
    EXPECT_THAT(report, AllOf(ContainsRegex("\ny1 +x64 "), Not(HasSubstr(" x1 ")), HasSubstr("in brief")));
    EXPECT_LT(std::ranges::count(report, '\n'), 70);
  }
  EXPECT_LT(std::ranges::count(cli::format_sweep(replies::sweep_of({run_with_indices(3, 64)})), '\n'), 70);
  EXPECT_THAT(plot::convergence(run_with_indices(1, 64)),
              AllOf(HasSubstr(">x50<"), Not(HasSubstr(">x49<")), HasSubstr("the top 15 of 64 inputs")));
}

// The chart is 620 by 410, and its axis reaches a twentieth past 0 and the highest bound.
TEST(Ranking, AChartHasBarsAndErrorBarsInTheirPlaces) {
  const v1::EstimateResponse run = ranked_run();
  const std::string svg = plot::ranking_chart(run, client::rankings_of(run).at(0), 1, "").svg();
  EXPECT_THAT(svg, AllOf(HasSubstr(R"(y="107.0" text-anchor="end">b<)"),
                         HasSubstr(R"(y="312.0" text-anchor="end">a<)")));
  EXPECT_THAT(svg,
              AllOf(HasSubstr("M28.2 28.7H84.5V102.5H28.2Z"), HasSubstr("M28.2 102.5H535.5V176.3H28.2Z")));
  EXPECT_THAT(svg, HasSubstr("M479.1 139.4L591.8 139.4"));
}

TEST(Ranking, APlotKeepsNamesAsTextAndDrawsNoIndexApart) {
  const std::string svg = plot::convergence(ranked_run("<y>", "<b>&"));
  EXPECT_THAT(svg, AllOf(HasSubstr("The inputs of &lt;y&gt;"), HasSubstr(">&lt;b&gt;&amp;<")));
  EXPECT_THAT(svg, AllOf(Not(ContainsRegex("<[yb]>")), Not(HasSubstr("total("))));
}

}  // namespace
}  // namespace mcpi
