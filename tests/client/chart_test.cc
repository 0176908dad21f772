#include "client/plot/chart.h"

#include <gmock/gmock.h>

namespace mcpi::plot {
namespace {

using testing::HasSubstr;

std::vector<std::string> labels(const Axis& axis) {
  std::vector<std::string> texts;
  for (const Tick& tick : axis.ticks()) texts.push_back(tick.label);
  return texts;
}

TEST(Axis, TicksFallOnRoundValuesThatCanBeToldApart) {
  EXPECT_THAT(labels({"", 0, 1}), testing::ElementsAre("0.0", "0.2", "0.4", "0.6", "0.8", "1.0"));
  EXPECT_THAT(labels({"", 3.14159251, 3.14159279}),
              testing::ElementsAre("3.14159255", "3.14159260", "3.14159265", "3.14159270", "3.14159275"));
  EXPECT_EQ(labels(logarithmic_axis("", 16, 1e9)).size(), 9);
  EXPECT_EQ(labels(logarithmic_axis("", 1, 1)).size(), 2);
}

TEST(Chart, TitlesAndLabelsStayText) {
  Chart chart("<script>", {"a&b", 0, 1}, {"</svg>", 0, 1}, 100, 100);
  chart.line({}, {"#000"}, "x<1");
  const std::string svg = chart.svg();
  for (const char* text : {"&lt;script&gt;", "a&amp;b", "&lt;/svg&gt;", "x&lt;1"})
    EXPECT_THAT(svg, HasSubstr(text));
  EXPECT_THAT(svg, testing::Not(HasSubstr("<script>")));
}

}  // namespace
}  // namespace mcpi::plot
