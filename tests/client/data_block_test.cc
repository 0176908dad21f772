#include "client/cli/data_block.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "client/cli/table_params.h"

namespace mcpi::cli {
namespace {

struct BlockCase {
  std::string csv;
  std::string range;
  std::string outcome;
};

// Such as "1 2 3 4 in rows of 2", and then any doubt.
std::string block_outcome(const BlockCase& given) {
  try {
    const std::optional<CellRange> range = CellRange::parse(given.range);
    const DataValues found = range ? read_range(given.csv, *range) : read_block(given.csv);
    return fmt::format("{} in rows of {}{}{}", fmt::join(found.values, " "), found.columns,
                       found.doubt.empty() ? "" : "; ", found.doubt);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

void expect_the_matrix(const std::vector<BlockCase>& cases) {
  for (const BlockCase& each : cases) {
    EXPECT_EQ(block_outcome(each), "1.5 -2 3 4 0.25 6 in rows of 3") << each.csv;
  }
}

void expect_block_outcomes(const std::vector<BlockCase>& cases) {
  for (const BlockCase& each : cases)
    EXPECT_THAT(block_outcome(each), testing::HasSubstr(each.outcome)) << each.csv;
}

TEST(DataBlock, AMatrixIsFoundPastItsHeaderAndLabels) {
  expect_the_matrix({
      {"1.5,-2,3\n4,0.25,6"},
      {"1.5 -2   3\r\n\r\n  4 0.25 6\r\n"},
      {"1,5;-2;3;\n4;0,25;6;\n"},
      {"a,b,c\n1.5,-2,3\n4,0.25,6\n"},
      {"# a b c\n1.5 -2 3\n4 0.25 6\n"},
      {"x,1.5,-2,3\ny,4,0.25,6\n"},
      {"Risk, 2024\n\nname,a,b,c\nx,1.5,-2,3\ny,4,0.25,6\n"},
      {"kind,day,a,b,c\nx,2024-01-02,1.5,-2,3\ny,2024-01-03,4,0.25,6\n"},
      {",a,b,c\n10,1.5,-2,3\n20,4,0.25,6\n"},
      {",0,1,2\n0,1.5,-2,3\n1,4,0.25,6\n"},
      {",,,,\n,,a,b,c\n,x,1.5,-2,3\n,y,4,0.25,6\n"},
      {",60,80,100\nx,1.5,-2,3\ny,4,0.25,6\n"},
      {",10%,20%,30%\n0.5,1.5,-2,3\n1,4,0.25,6\n"},
      {"date,60,80,100\n0.5,1.5,-2,3\n1,4,0.25,6\n"},
      {"id,2022,2023,2024\n7,1.5,-2,3\n3,4,0.25,6\n"},
      {"\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3\n\"2\" 4 0.25 6\n"},
      {"\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3\n\"2\",4,0.25,6\n"},
  });
  EXPECT_EQ(block_outcome({"1,0\n0,1\n"}), "1 0 0 1 in rows of 2");
  EXPECT_EQ(block_outcome({"7"}), "7 in rows of 1");
}

TEST(DataBlock, AnotherPlausibleReadingIsPointedOut) {
  expect_block_outcomes({
      {"id,a\n1,0.5\n2,0.25\n", "", "1 0.5 2 0.25 in rows of 2; column A was read as values"},
      {"60,80,100\n0.5,0.25,0.1\n", "", "in rows of 3; row 1 was read as values"},
      {"spot,10%,20%\n0.5,1,2\n1.5,3,4\n", "", "in rows of 3; column A was read as values"},
      {"a,b\n5%,1\n7%,2\n", "", "1 2 in rows of 1; column A was read as labels"},
      {"y\n1,5\n7,25\n", "", "\"1,5\" was read as several numbers"},
      {"x,1\ny,2\nz,4\nTotal,7\n", "B1:B4", "1 2 4 7 in rows of 1; row 4"},
  });
}

TEST(DataBlock, ABadCellIsRefusedByItsName) {
  expect_block_outcomes({
      {"a,b\n1,2\n3,NA\n", "", "cell B3: \"NA\" is not a finite number"},
      {"1,2\nx,4\n5,6\n", "", "cell A2: \"x\" is not"},
      {"1\n0.5,1\n0.2,0.3,1\n", "", "row 2 has 2 cells"},
      {"1,,\n0.5,1,\n0.2,0.3,1\n", "", "cell B1: the cell is empty"},
      {",9,2\n4,5,6\n1,8,9\n3,2,1\n", "", "cell A1: the cell is empty"},
      {"1 2 3\n4 5\n6 7 8\n", "", "row 2 has 2 cells"},
      {"1,5;2\n3;4.25\n", "", "cell B2: the table's decimal mark is ','"},
      {"1.234;2\n3;4\n", "", "cell A1: the mark in \"1.234\" may divide thousands"},
      {",60,80\n0.5,1,2\n1,3,4\nSource: ours\n", "", R"(row 4 ("Source: ours") has no numbers)"},
      {",60,80\n0.5,1,2\n1,3,4\n2,5,6\n3,7,8\n,,\nNote,,\nMore,,\n", "B:C", R"(row 7 ("Note")"},
      {"a,b\nc,d\n", "", "it has no block of numbers"},
      {"a,b\n", "", "no values under its header"},
      {",a,b\nx,1,2\ny,3,4\nTotal,4,6\n", "", R"(row 4 ("Total", "4", "6") looks like a total)"},
      {"a,b,Total\n1,2,3\n0,4,4\n", "", "column C (\"Total\") sums up the others"},
  });
  EXPECT_EQ(block_outcome({"weight,mean,sd\n0.3,0,1\n0.7,4,2\n"}), "0.3 0 1 0.7 4 2 in rows of 3");
}

TEST(DataBlock, ARangeIsTheCellsThatASpreadsheetShows) {
  const std::string sheet =
      "Title\n\n# note\n\"two\nlines\",a,b,c,d\nx,1.5,-2,3,no\ny,4,0.25,6,no\nTotal,5.5\n";
  expect_the_matrix({
      {sheet, "B5:D6"},
      {sheet, "$b$5:$d$6"},
      {sheet, "D5:B6"},
      {"sep=;\n1,5;-2;3\n4;0,25;6\n", "A1:C2"},
      {"id,a,b,c,note\n1,1.5,-2,3,x\n2,4,0.25,6,y\n", "B:D"},
  });
  expect_block_outcomes({
      {std::string(26, ',') + "7,8\n", "AA1:AB1", "7 8 in rows of 2"},
      {"a,b\n1,2\n3,4\n", "A2:A3", "1 3 in rows of 1"},
      {sheet, "B4:D6", "cell B4: \"a\" is not a finite number; if it is a name, leave it out"},
      {sheet, "B5:D9", "the range goes on to row 9, and the file ends at row 7"},
      {"1;2\n\n3;4\n", "A1:B3", "cell A2: the cell is empty"},
      {"1,2\n3,4\n", "A1:C2", "cell C1: the cell is empty"},
      {"y\n1,5\n2,25\n", "A2:A3", "may be one number or two"},
      {"1 2 3\n4 6\n7 8 9\n", "A1:B2", "row 2 has 2 cells"},
      {sheet, "A1:ZZ1000", "limit of 250,000 values"},
      {sheet, "A1:A18446744073709551615", "row 1,048,576 at the latest"},
  });
}

TEST(DataBlock, OnlyARangeParsesAsOne) {
  for (const char* text :
       {"", "B2", "B2:", "B2:F", "2:6", "B0:F6", "at 12:00", "B2:F6:G7", "ABCD1:A2", "B2x:F6"}) {
    EXPECT_FALSE(CellRange::parse(text)) << text;
  }
  EXPECT_EQ(cell_name(3, 701), "ZZ3");
  EXPECT_EQ(cell_name(3, 702), "AAA3");
}

TEST(TableParams, AreFoundInAnySpacingButNotInComments) {
  const std::vector<TableParam> expected = {{"y"}, {"m", true}, {"z_2"}};
  EXPECT_EQ(find_table_params("param y[]; param\tm [ , ] # param no[]\r"
                              "param\u00a0z_2[\n]\nparam t = [1]; my_param u[]; param"),
            expected);
}

}  // namespace
}  // namespace mcpi::cli
