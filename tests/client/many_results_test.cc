#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "client/cli/report.h"
#include "client/cli/result_csv.h"
#include "client/cli/warnings.h"
#include "client/result_tables.h"
#include "tests/client/replies.h"

namespace mcpi::cli {
namespace {

using namespace replies;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(ManyResults, BothSpellingsOfACellBelongToTheirTable) {
  const auto tables =
      client::find_tables({"m[1,1]", "r[1, 2]", "x", "m[1,2]", "r[-3, 4]", "d(m[1,1])/d(a)", "m[7]"});
  ASSERT_EQ(tables.size(), 5);
  EXPECT_EQ(tables[0].name, "m");
  EXPECT_EQ(tables[0].cells.at(1).result, 3);
  EXPECT_THAT(tables[1].cells.at(1).indices, ElementsAre(-3, 4));
  EXPECT_EQ(tables[3].name, "d(m)/d(a)");
}

TEST(ManyResults, OnlyALongTableIsShownInBrief) {
  v1::EstimateResponse estimate;
  for (int i = 1; i <= 60; ++i) add_result(estimate, fmt::format("short[{}]", i), i);
  EXPECT_EQ(client::in_brief(client::result_names(estimate)).size(), 60);
  EXPECT_THAT(format_report(estimate), testing::Not(HasSubstr("--csv")));

  estimate.clear_results();
  for (int i = 1; i <= 4000; ++i) {
    add_result(estimate, fmt::format("a[{}]", i), i);
    add_result(estimate, fmt::format("b[1, {}]", i), i);
  }
  add_result(estimate, "alone", 0);
  const std::string report = format_report(estimate);
  for (const char* shown : {"\na[5] ", "\nb[1, 5] ", "\n... 3,990 more\n", "\na[3996] ", "\nalone ",
                            "8,001, shown in brief; --csv or --json prints them all"}) {
    EXPECT_THAT(report, HasSubstr(shown));
  }
  EXPECT_LT(std::ranges::count(report, '\n'), 40);
}

TEST(ManyResults, ManyWarningsTakeALineForEachCode) {
  v1::EstimateResponse estimate;
  add_warning(estimate, v1::WARNING_CODE_PADDED, "", "padded");
  for (int i = 1; i <= 5000; ++i) {
    const std::string name = add_result(estimate, fmt::format("a[{}]", i), i).name();
    add_warning(estimate, v1::WARNING_CODE_FEW_HITS, name, fmt::format("only {} hit", i));
    if (i > 1) add_warning(estimate, v1::WARNING_CODE_HEAVY_TAIL, name, "heavy");
  }
  EXPECT_THAT(format_warnings(estimate),
              ElementsAre("padded", "a[1]: only 1 hit; and 4,999 more like this, which --json lists",
                          "a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9] and 4,991 more: heavy"));
  EXPECT_EQ(remarks_on(estimate).back(), "few hits, heavy tail");
}

TEST(ResultCsv, TextStaysTextAndAnUnknownBoundStaysEmpty) {
  v1::EstimateResponse estimate;
  estimate.set_confidence(0.95);
  estimate.set_samples(1024);
  add_result(estimate, "price[1,1]", -2);
  add_result(estimate, "=1+\"1\"", 1).set_lower(-kInfinity);
  estimate.add_results()->set_name("never");
  add_warning(estimate, v1::WARNING_CODE_NO_HITS, "never", "nothing was hit");
  EXPECT_EQ(format_csv(estimate),
            "result,estimate,standard_error,lower,upper,confidence,samples,remarks\n"
            "\"price[1,1]\",-2,0.25,-2.5,-1.5,0.95,1024,\n"
            "\"'=1+\"\"1\"\"\",1,0.25,,1.5,0.95,1024,open interval\n"
            "never,0,,,,0.95,1024,no hits\n");
}

}  // namespace
}  // namespace mcpi::cli
