#include "client/cli/numbers.h"

#include <gtest/gtest.h>

namespace mcpi::cli {
namespace {

TEST(Numbers, AValueHasTheDigitsThatItsBoundSupports) {
  EXPECT_EQ(format_value(3.14154684, 1.02e-4), "3.14155");
  EXPECT_EQ(format_value(3.14154684, 9.99e-5), "3.14155");
  EXPECT_EQ(format_value(3.14159265358, 1e-7), "3.14159265");
  EXPECT_EQ(format_value(4, 3.17), "4.0");
  EXPECT_EQ(format_value(0.0001, 0.5), "0.00");
  EXPECT_EQ(format_value(-1356914.09, 1234), "-1.3569e+06");
  EXPECT_EQ(format_value(5.00123e-201, 2.9e-204), "5.0012e-201");
  EXPECT_EQ(format_value(3.14, 0), "3.14");
}

TEST(Numbers, ABoundHasTwoDigits) {
  EXPECT_EQ(format_bound(1.02e-4), "0.00010");
  EXPECT_EQ(format_bound(0.99999999e-7), "1.0e-07");
  EXPECT_EQ(format_bound(-4.58e-5), "-4.6e-05");
  EXPECT_EQ(format_bound(0), "0");
}

TEST(Numbers, AmountsTakeTheUnitThatFits) {
  EXPECT_EQ(format_count(1234567), "1,234,567");
  EXPECT_EQ(format_scaled(836.4e9), "836 G");
  EXPECT_EQ(format_scaled(999.9e6), "1.00 G");
  EXPECT_EQ(format_scaled(2.9e21), "2.9e+21");
  EXPECT_EQ(format_time(0.001234), "1.23 ms");
  EXPECT_EQ(format_time(5400), "1.50 h");
}

}  // namespace
}  // namespace mcpi::cli
