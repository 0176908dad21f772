#include <gmock/gmock.h>

#include "client/plot/histogram_chart.h"
#include "client/plot/plots.h"
#include "client/plot/sweep_plot.h"
#include "tests/client/replies.h"

namespace mcpi::plot {
namespace {

using namespace replies;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The chart is 620 by 410. Its axes reach a twentieth past the edges, and past 0 and the highest bound.
TEST(HistogramChart, DrawsBinsErrorBarsAndQuantilesInTheirPlaces) {
  v1::EstimateResponse run = run_of(1024);
  v1::Histogram& histogram = add_histogram(run, "shape", {0.125, 0.875});
  fill(*histogram.mutable_above(), 0.0123, 0.001);
  add_quantile(run, "typical", 0.5, 1);
  add_quantile(run, "far", 0.995, 100);
  const std::string svg = histogram_chart(run, histogram, 1, "").svg();
  EXPECT_THAT(svg, HasSubstr("M28.2 391.4L28.2 344.8L310.0 344.8L310.0 65.2L591.8 65.2L591.8 391.4"));
  EXPECT_THAT(svg, HasSubstr("M169.1 391.4L169.1 298.2M450.9 111.8L450.9 18.6"));
  EXPECT_THAT(svg, HasSubstr("M310.0 410.0L310.0 0.0"));
  EXPECT_THAT(svg, AllOf(HasSubstr(">50%: typical<"), HasSubstr(">99.5%: far, outside<"),
                         HasSubstr(">0.012 above the range<"), Not(HasSubstr("below"))));
}

TEST(HistogramChart, AUsersNamesStayText) {
  v1::EstimateResponse run = run_of(1024);
  add_histogram(run, "<h>", {0.5, 0.5}).set_variable("<y>");
  add_quantile(run, "<q>", 0.5, 1);
  for (const std::string& svg : {convergence(run), sweep(sweep_of({run}))}) {
    EXPECT_THAT(svg, AllOf(HasSubstr("&lt;h&gt;"), HasSubstr("&lt;y&gt;"), HasSubstr("&lt;q&gt;")));
    EXPECT_THAT(svg, Not(ContainsRegex("<[hyq]>")));
  }
}

TEST(HistogramChart, IsOneChartInEveryPicture) {
  v1::EstimateResponse run = run_of(1024);
  add_histogram(run, "shape", {0.25, 0.5, 0.25});
  run.mutable_results(1)->set_upper(1);
  EXPECT_THAT(convergence(run), AllOf(HasSubstr("<title>shape by philox"), Not(HasSubstr("shape["))));
  EXPECT_THAT(sweep(sweep_of({run, run})), AllOf(HasSubstr("<title>shape by a"), HasSubstr(">a=2<"),
                                                 HasSubstr("probability density"), Not(HasSubstr("shape["))));
  EXPECT_THAT(comparison({run}), HasSubstr("shape[2], the widest"));
}

TEST(HistogramChart, ADensityIsABinOverItsWidth) {
  v1::EstimateResponse run;
  const Curve curve = density_curve(run, add_histogram(run, "shape", {0.25, 0.75}, 4));
  EXPECT_THAT(curve.value.at(1), testing::FieldsAre(6, 0.1875));
  EXPECT_THAT(curve.lower.at(0), testing::FieldsAre(2, 0.03125));
}

TEST(OpenInterval, GetsAnArrowAndNoCoordinateThatIsNotANumber) {
  v1::EstimateResponse run = run_of(1024);
  add_histogram(run, "shape", {0.5, 0.5});
  v1::Result& capital = add_quantile(run, "capital", 0.995, 1);
  EXPECT_THAT(convergence(run), Not(HasSubstr("open interval")));

  fill(capital, 1, kInfinity);
  for (const std::string& svg : {convergence(run), sweep(sweep_of({run, run})),
                                 histogram_chart(run, run.histograms(0), 1, "").svg()}) {
    EXPECT_THAT(svg, AllOf(HasSubstr(">open interval<"), Not(ContainsRegex("inf|nan"))));
  }
  EXPECT_THAT(comparison({run}), Not(ContainsRegex("inf|nan")));
}

}  // namespace
}  // namespace mcpi::plot
