// How the terminal shows what a pilot learned, and when it suggests `--adapt`.
#include <gmock/gmock.h>

#include <optional>

#include "client/cli/adaptation.h"
#include "client/cli/comparison_table.h"
#include "client/cli/report.h"
#include "client/cli/sweep_table.h"
#include "tests/client/replies.h"

namespace mcpi::cli {
namespace {

v1::EstimateResponse adapted_run(const std::vector<std::string>& changes, std::optional<double> gain = {}) {
  v1::EstimateResponse run = replies::run_of(1024);
  replies::add_result(run, "y", 1);
  run.mutable_pilot()->set_samples(4096);
  run.mutable_pilot()->set_seconds(0.012);
  v1::Adaptation& adaptation = *run.mutable_adaptation();
  adaptation.mutable_changes()->Add(changes.begin(), changes.end());
  if (!changes.empty()) adaptation.set_description("a " + changes.front());
  if (gain) adaptation.set_gain(*gain);
  return run;
}

std::string suggestion_after(const v1::EstimateRequest& request, const RunList& runs) {
  testing::internal::CaptureStderr();
  suggest_adapting(request, runs);
  return testing::internal::GetCapturedStderr();
}

TEST(Adaptation, AReportSaysWhatWasLearnedAndAtWhatCost) {
  EXPECT_THAT(format_report(adapted_run({"shift"}, 1234.4)),
              testing::HasSubstr("  samples     1,024\n"
                                 "  adapted     a shift; 1,234 times less error in the pilot's trial\n"
                                 "  pilot       4,096 samples in 12.0 ms\n"));
  EXPECT_THAT(format_report(adapted_run({"shift"})), testing::HasSubstr("adapted     a shift\n"));

  v1::EstimateResponse continued = adapted_run({});
  continued.mutable_pilot()->clear_seconds();
  EXPECT_THAT(format_report(continued), testing::ContainsRegex("no change.*\n  pilot +4,096 samples\n"));
}

TEST(Adaptation, SeveralRunsAreSummedUp) {
  const std::vector runs = {adapted_run({"shift"}, 2.54), adapted_run({}),
                            adapted_run({"rotate", "shift"}, 3e7)};
  for (const std::string& text : {format_sweep(replies::sweep_of(runs)), format_comparison(runs, {}, {})}) {
    EXPECT_THAT(text, testing::HasSubstr("2 of 3 runs, by shift, rotate; 2.5 to 3.0e+07 times less error"));
    EXPECT_THAT(text, testing::HasSubstr("12,288 samples in 36.0 ms, in all\n"));
  }
  EXPECT_THAT(format_sweep(replies::sweep_of({runs[1]})), testing::ContainsRegex("adapted +no change"));
  EXPECT_THAT(notes_on_adaptations({&v1::EstimateResponse::default_instance()}), testing::IsEmpty());
}

TEST(Adaptation, IsSuggestedOnceForTheTroublesThatItMayCure) {
  v1::EstimateRequest request;
  request.mutable_model();
  for (const auto code : {v1::WARNING_CODE_FEW_HITS, v1::WARNING_CODE_NO_HITS, v1::WARNING_CODE_HEAVY_TAIL,
                          v1::WARNING_CODE_UNEVEN_WEIGHTS, v1::WARNING_CODE_COUNT_ROUNDED}) {
    v1::EstimateResponse run;
    replies::add_warning(run, code, "y", "a doubt");
    EXPECT_EQ(std::ranges::count(suggestion_after(request, {&run, &run}), '\n'),
              code == v1::WARNING_CODE_COUNT_ROUNDED ? 0 : 1);
  }
}

TEST(Adaptation, IsNotSuggestedForPiOrAnInterruptOrIfItWasOn) {
  v1::EstimateResponse late;
  late.set_tolerance_met(false);
  v1::EstimateRequest request;
  EXPECT_EQ(suggestion_after(request, {&late}), "");
  request.mutable_model();
  EXPECT_THAT(suggestion_after(request, {&late}), testing::HasSubstr("try --adapt"));

  v1::EstimateResponse interrupted = late;
  interrupted.set_stop_reason(v1::STOP_REASON_CANCELLED);
  EXPECT_EQ(suggestion_after(request, {&interrupted}), "");
  request.set_adapt(true);
  EXPECT_EQ(suggestion_after(request, {&late}), "");
}

}  // namespace
}  // namespace mcpi::cli
