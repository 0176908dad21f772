#include <gmock/gmock.h>

#include <algorithm>

#include "client/cli/bars.h"
#include "client/cli/comparison_table.h"
#include "client/cli/report.h"
#include "client/cli/result_csv.h"
#include "client/cli/result_text.h"
#include "client/cli/sweep_table.h"
#include "client/histogram.h"
#include "tests/client/replies.h"

namespace mcpi::cli {
namespace {

using namespace replies;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Bars, ShowEdgesBoundsQuantilesAndWhatLiesOutside) {
  v1::EstimateResponse run;
  v1::Histogram& histogram = add_histogram(run, "shape", {0.25, 0.5, 0, 0.001});
  fill(*histogram.mutable_above(), 0.25, 0.125);
  add_quantile(run, "typical", 0.5, 1);
  add_quantile(run, "quantile(y, 0.75)", 0.75, 4);
  add_quantile(run, "capital", 0.995, 7);
  EXPECT_EQ(format_bars(run, histogram),
            "shape: y in 4 bins\n"
            "  from   to   probability  +/-\n"
            "  0.0    1.0  0.25         0.12  ███████████████\n"
            "  1.0    2.0  0.50         0.12  ██████████████████████████████ < 50%: typical\n"
            "  2.0    3.0  0.00         0.12\n"
            "  3.0    4.0  0.00         0.12  ▏                              < 75% quantile\n"
            "  above  4.0  0.25         0.12                                 < 99.5%: capital\n");
}

TEST(Bars, ManyBinsShareBarsWhoseBoundsAddUp) {
  v1::EstimateResponse run;
  add_histogram(run, "spectrum", std::vector<double>(251, -1), 1000).set_integral(true);
  const std::string bars = format_bars(run, run.histograms(0));
  EXPECT_THAT(bars, HasSubstr("in 251 bins, 6 to a bar; --csv or --json prints each\n"));
  EXPECT_THAT(bars, ContainsRegex("integral.*\n  0 +6000 +-6.00 +0.75  ░"));
  EXPECT_THAT(bars, ContainsRegex("\n  246000 +251000 +-5.00 +0.62  ░"));
  EXPECT_EQ(std::ranges::count(bars, '\n'), 2 + 42);
}

TEST(Bars, StandForTheirBinsInAReport) {
  for (const int bins : {1, 250}) {
    v1::EstimateResponse run;
    add_histogram(run, "shape", std::vector<double>(bins, 0));
    EXPECT_THAT(format_report(run), testing::StartsWith("shape: y in "));
    EXPECT_THAT(format_report(run), Not(ContainsRegex("shape\\[|shown in brief|█")));
  }
}

TEST(Distribution, OfALongTableStaysBrief) {
  v1::EstimateResponse run;
  for (int i = 1; i <= 500; ++i) {
    add_result(run, fmt::format("sd(price[{}])", i), i);
    add_result(run, fmt::format("quantile(price[{}], 0.05)", i), i);
    add_histogram(run, fmt::format("histogram(price[{}])", i), {0.5, 0.25, 0, 0.25});
  }
  const auto tables = client::find_tables(client::result_names(run));
  ASSERT_EQ(tables.size(), 2);
  EXPECT_EQ(tables[1].name, "quantile(price, 0.05)");
  EXPECT_THAT(tables[1].cells.at(2).indices, ElementsAre(3));

  const std::string report = format_report(run);
  EXPECT_THAT(report, ContainsRegex("\nhistogram\\(price\\[500\\]\\)  0.0 to 4.0  0.12 +0 +0 +\\|█▄ ▄\\|\n"));
  EXPECT_THAT(report, HasSubstr("shown in outline"));
  EXPECT_LT(std::ranges::count(report, '\n'), 50);
}

TEST(Distribution, SweepsAndComparisonsGiveEachHistogramALine) {
  v1::EstimateResponse first = run_of(1024);
  v1::EstimateResponse second = run_of(1024);
  add_histogram(first, "shape", {0.75, 0.25});
  fill(*add_histogram(second, "shape", {0.125, 0.25, 0.5}, 2).mutable_below(), 0.125, 0.01);
  EXPECT_THAT(format_sweep(sweep_of({first, second})),
              testing::StartsWith("histogram  a  range       widest +/-  below  above  shape\n"
                                  "shape      1  0.0 to 2.0  0.12        0      0      |█▃|\n"
                                  "shape      2  0.0 to 6.0  0.12        0.125  0      |▂▄█|\n"));
  second.set_sampler("sobol");
  EXPECT_THAT(format_comparison({first, second}, {}, {}), ContainsRegex("\nshape +sobol +cpu +0.0 to 6.0 "));
}

TEST(Distribution, CsvGivesEdgesAfterTheOtherColumns) {
  v1::EstimateResponse run = run_of(8);
  add_result(run, "y", 1);
  fill(*add_histogram(run, "shape", {0.25, 0.5}, 0.1).mutable_above(), 0.25, 0.125);
  add_warning(run, v1::WARNING_CODE_UNEVEN_WEIGHTS, "shape", "a few carry the weight");
  run.set_effective_samples(2.5);
  EXPECT_EQ(format_csv(run),
            "result,estimate,standard_error,lower,upper,confidence,samples,remarks,bin_low,bin_high,"
            "effective_samples\n"
            "y,1,0.25,0.5,1.5,0.95,8,,,,2.5\n"
            "shape[1],0.25,0.0625,0.125,0.375,0.95,8,uneven weights,0,0.1,2.5\n"
            "shape[2],0.5,0.0625,0.375,0.625,0.95,8,uneven weights,0.1,0.2,2.5\n"
            "shape[below],0,,,,0.95,8,,,0,2.5\n"
            "shape[above],0.25,0.0625,0.125,0.375,0.95,8,,0.2,,2.5\n");

  std::vector<v1::SweepPoint> points = sweep_of({run});
  points[0].mutable_settings(0)->set_name("bin_low");
  EXPECT_THAT(format_sweep_csv(points), ContainsRegex("^param bin_low,result,.*,remarks,bin_low,"));
  EXPECT_THAT(format_comparison_csv({run}), HasSubstr(",forecast_seconds,bin_low,"));
}

TEST(Distribution, AHistogramMustPointAtResultsThatAreThere) {
  v1::EstimateResponse run;
  v1::Histogram& histogram = add_histogram(run, "shape", {0.5, 0.5});
  EXPECT_TRUE(client::histograms_fit(run));
  histogram.add_marks()->set_result(2);
  EXPECT_FALSE(client::histograms_fit(run));
  histogram.clear_marks();
  histogram.set_first_result(1);
  EXPECT_FALSE(client::histograms_fit(run));
  histogram.clear_edges();
  EXPECT_FALSE(client::histograms_fit(run));
}

TEST(OpenInterval, IsNamedAndKeepsItsValueShort) {
  v1::EstimateResponse run = run_of(100);
  v1::Result& capital = add_result(run, "capital", 222.501558, 1.5);
  capital.set_upper(kInfinity);
  EXPECT_THAT(result_cells(capital), ElementsAre("222.5", "inf", "221.0 to inf"));
  EXPECT_THAT(format_report(run), testing::StartsWith("capital = 222.5 +/- inf  (open interval)\n"));
  EXPECT_THAT(format_sweep(sweep_of({run})), ContainsRegex("221.0 to inf +100 +\\(open interval\\)"));
  EXPECT_THAT(format_comparison({run}, {}, {}), ContainsRegex(" 222.5 +inf .*\\(open interval\\)"));
  capital.set_lower(-kInfinity);
  EXPECT_THAT(result_cells(capital), ElementsAre("222.5", "inf", "-inf to inf"));
}

TEST(Progress, ShowsThePilotAndThenAResultThatHoldsUpTheTolerance) {
  v1::EstimateResponse run;
  run.mutable_pilot()->set_samples(4096);
  EXPECT_EQ(format_progress(run), "pilot: 4,096 samples so far");
  add_histogram(run, "shape", {1});
  add_result(run, "early", 1).set_tolerance_met(true);
  add_result(run, "late", 2).set_tolerance_met(false);
  EXPECT_THAT(format_progress(run), HasSubstr("late = 2.00 +/- 0.50"));
}

TEST(Weights, EveryTableGivesTheEffectiveSamples) {
  v1::EstimateResponse run = run_of(1'000'000);
  add_result(run, "slope", 2);
  EXPECT_THAT(format_report(run), Not(ContainsRegex("effective|pilot")));
  run.mutable_pilot()->set_samples(4096);
  run.set_effective_samples(1234.6);
  EXPECT_THAT(format_report(run),
              HasSubstr("1,000,000, after a pilot of 4,096\n  effective   1,235 samples"));
  run.set_effective_samples(1.04);
  EXPECT_THAT(format_sweep(sweep_of({run})), ContainsRegex("effective\n.*1,000,000  1.0\n"));
  EXPECT_THAT(format_comparison({run}, {}, {}), ContainsRegex("effective.*\n.*1,000,000 +1.0 "));
}

}  // namespace
}  // namespace mcpi::cli
