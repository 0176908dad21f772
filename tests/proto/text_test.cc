#include "proto/text.h"

#include <gmock/gmock.h>

namespace mcpi::proto {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ParseCount, ReadsEveryFormExactly) {
  const std::pair<const char*, std::uint64_t> cases[] = {
      {"0", 0},
      {"1000000000", 1'000'000'000},
      {"1_000_000_000", 1'000'000'000},
      {"1e9", 1'000'000'000},
      {"1E+9", 1'000'000'000},
      {"2.5e9", 2'500'000'000},
      {"1000.0", 1000},
      {"12000e-3", 12},
      {"2^30", 1 << 30},
      {"10^18", 1'000'000'000'000'000'000},
      {"9.99999999999999999e17", 999'999'999'999'999'999},
      {"18446744073709551615", UINT64_MAX},
  };
  for (const auto& [text, count] : cases) EXPECT_EQ(parse_count(text), count) << text;
}

TEST(ParseCount, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {"-5", "negative"},
      {"1.5", "whole"},
      {"1e-3", "whole"},
      {"1.0000000001e9", "whole"},
      {"abc", "not a count"},
      {"", "not a count"},
      {"1e", "not a count"},
      {"e9", "not a count"},
      {"1,000", "not a count"},
      {"0x10", "not a count"},
      {"2^", "not a count"},
      {"1.2.3", "not a count"},
      {"2^64", "too large"},
      {"1e999999999999", "too large"},
      {"18446744073709551616", "too large"},
  };
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([t = text] { parse_count(t); }, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)))
        << text;
  }
}

TEST(ParseTime, ReadsEachUnit) {
  const std::pair<const char*, double> cases[] = {{"10", 10},    {"10s", 10},    {"250ms", 0.25},
                                                  {"1.5m", 90},  {"2 min", 120}, {"2h", 7200},
                                                  {"1d", 86400}, {"1e3us", 1e-3}};
  for (const auto& [text, seconds] : cases) EXPECT_DOUBLE_EQ(parse_time(text).count(), seconds) << text;
  EXPECT_EQ(parse_time("0", /*zero_allowed=*/true).count(), 0);
}

TEST(ParseTime, RefusesWhatIsNoTime) {
  for (const char* text : {"", "s", "soon", "10x", "-1s", "0", "nan", "inf", "1e30s"}) {
    EXPECT_THROW(parse_time(text), std::invalid_argument) << text;
  }
}

TEST(ParseSize, ReadsKubernetesUnitsAndRefusesTheRest) {
  EXPECT_EQ(parse_size("4GiB"), 4ULL << 30);
  EXPECT_EQ(parse_size("512Mi"), 512 << 20);
  EXPECT_EQ(parse_size("1.5 GB"), 1'500'000'000);
  EXPECT_EQ(parse_size("1e6"), 1'000'000);
  for (const char* text : {"", "0", "-1G", "4g", "GiB", "nan", "1e30"}) {
    EXPECT_THROW(parse_size(text), std::invalid_argument) << text;
  }
}

}  // namespace
}  // namespace mcpi::proto
