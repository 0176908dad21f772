// Jobs with thousands of results: their states, warnings and history.
#include "engine/job/sizes.h"
#include "engine/job/warning_groups.h"
#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

using test::bits_of;
using test::model_request;
using test::run_inline;
using testing::ElementsAre;
using testing::EndsWith;
using testing::Field;

constexpr const char* kWide = "z = normal(0, 1); for k in 1:2500 { out a[k] = k * z }";

TEST(ManyResults, ARunThatIsBrokenEndsWithTheSameBitsAndAStateNoLargerThanForeseen) {
  for (const SamplerInfo& sampler : kSamplers) {
    Request request = model_request(kWide, 1024, sampler.sampler);
    if (sampler.quasi_random()) request.replicates = 2;
    const Plan plan = make_plan(request, {});
    ASSERT_TRUE(plan.bulky);
    const Estimate unbroken = run_inline(request);

    request.state = run_inline(request, 1, 3).state;
    EXPECT_LE(request.state.size(), state_bytes(*plan.problem.model, plan.layout, 1024));
    const Estimate resumed = run_inline(request, 1);
    EXPECT_EQ(resumed.summary.results.size(), 2500);
    EXPECT_TRUE(bits_of(resumed.summary) == bits_of(unbroken.summary)) << sampler.name;
    EXPECT_TRUE(resumed.state == unbroken.state) << sampler.name;
  }
}

TEST(ManyResults, ASliceHasAReplicateHoweverManySumsThereAre) {
  const Request request =
      model_request("z = normal(0, 1); for k in 1:5000 { out a[k] = z }", 256, Sampler::kSobol);
  EXPECT_EQ(Job(make_plan(request, {}), "").take(1 << 20).slice.replicates, 1);
}

TEST(ManyResults, OnlySoManySlicesRunAheadOfALateOne) {
  Job job(make_plan(model_request(kWide, 1 << 20), {}), "");
  const auto slices_taken = [&](int slots) {
    u64 taken = 0;
    for (; job.has_work(slots); ++taken) job.take(1);
    return taken;
  };
  EXPECT_EQ(slices_taken(3), 6);
  EXPECT_LE((6 + slices_taken(1000)) * tally_bytes(*job.problem().model), 128 << 20);
}

TEST(ManyResults, ARefusalOffersTheMostReplicatesThatFit) {
  Request request = model_request(kWide, 1 << 20, Sampler::kSobol);
  const auto plan_with = [&](u32 replicates) {
    request.replicates = replicates;
    return attempt([&] { return make_plan(request, {}); });
  };
  const std::string refusal = std::get<Error>(plan_with(kMaxReplicates)).what();
  ASSERT_THAT(refusal, testing::HasSubstr("replicates, not 4096; use fewer"));
  const u32 offered = std::stoi(refusal.substr(refusal.find("for ") + 4));
  EXPECT_TRUE(std::holds_alternative<Plan>(plan_with(offered)));
  EXPECT_TRUE(std::holds_alternative<Error>(plan_with(offered + 1)));
}

TEST(ManyResults, TheHistoryStillShowsATrend) {
  Request request = model_request(kWide, 512);
  request.history = true;
  const std::vector<Summary> history = run_inline(request).history;
  EXPECT_THAT(history.size(), testing::AllOf(testing::Gt(4), testing::Le(8)));
  EXPECT_GT(history.back().samples, 256);
}

TEST(ManyResults, AWarningIsGivenOnceForATableAndBindsEveryCell) {
  Request request = model_request(
      "over x = 0:1; for k in 1:300 { out a[k] = k * max(x - 1 - (k > 100) + (k < 50), 0) }; out b = x > 2",
      4096);
  request.tolerance = 1e9;
  const Summary summary = run_inline(request).summary;
  EXPECT_THAT(summary.warnings,
              ElementsAre(testing::AllOf(Field(&Warning::result, "a[50]"),
                                         Field(&Warning::message, EndsWith("250 more: a[51] to a[300]"))),
                          Field(&Warning::result, "b")));
  for (int k = 1; k <= 300; ++k) EXPECT_EQ(summary.results.at(k - 1).tolerance_met, k < 50) << k;
}

// Each `step`th result has a warning, with a number of its own in it.
Summary warned_summary(std::size_t results, std::size_t step, fmt::format_string<std::size_t> name) {
  Summary summary;
  for (std::size_t i = 0; i < results; ++i) {
    summary.results.push_back({fmt::format(name, i + 1)});
    if (i % step != 0) continue;
    summary.warnings.push_back({Warning::Code::kFewHits, summary.results[i].name, fmt::format("{} hit", i)});
  }
  group_warnings(summary);
  return summary;
}

TEST(ManyResults, WarningsStayFewAndShort) {
  EXPECT_EQ(warned_summary(256, 1, "a[{}]").warnings.size(), 256);
  EXPECT_THAT(warned_summary(10'000, 2, "a[{}]").warnings,
              ElementsAre(Field(&Warning::message,
                                "0 hit. The like goes for 4999 more: a[3], a[5], a[7], ..., a[9999]")));
  const Summary apart = warned_summary(10'000, 1, "a{}");
  EXPECT_EQ(apart.warnings.size(), 33);
  EXPECT_THAT(apart.warnings.back().message, EndsWith("9967 more: a34 to a10000"));
}

}  // namespace
}  // namespace mcpi
