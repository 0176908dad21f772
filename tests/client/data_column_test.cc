#include "client/cli/data_column.h"

#include <gmock/gmock.h>

namespace mcpi::cli {
namespace {

struct CsvCase {
  std::string csv;
  std::string column;
  std::string message;
};

std::string refusal_of(const CsvCase& given) {
  try {
    return "read " + testing::PrintToString(read_column(given.csv, given.column));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

TEST(DataColumn, AFileAsPeopleSaveItReadsAsACleanOne) {
  const std::vector<CsvCase> cases = {
      {"1.5\n-2\n30.25", ""},
      {"y\r\n1.5\r\n-2\r\n30.25\r\n", ""},
      {"y\r1.5\r-2\r30.25\r", "y"},
      {"\n\ny\n\n+1.5\n  \n\u22122\n3.025E1\n\n", ""},
      {"Heights\n\ny\n1.5\n-2\n30.25\n", ""},
      {"Heights\ny\n1.5\n-2\n30.25\n", "y"},
      {"Heights, 2024\ny\n1.5\n-2\n30.25\n", ""},
      {"# From the survey\ny\n1.5\n-2\n30.25\n", ""},
      {"y\n1,5\n-2\n30,25\n", "y"},
      {"y\n\"1,5\"\n-2\n\"30,25\"\n", ""},
      {"y;\n1,5;\n-2;\n30,25;\n", ""},
      {"a,1.5\nb,-2\nc,30.25\n", "2"},
      {"x, y\n1, 1.5\n2, -2\n3, 30.25\n", "y"},
      {"x,y\n\"a;\n\"\"b\"\"\",1.5\n,-2\n,,\nc,\"30.25\"\n", "2"},
      {"y,\nSurvey,\nx,y\n1,1.5\n2,-2\n3,30.25\n", "y"},
      {"2024;\nx;y\n1;1,5\n;\n2;-2\n3;30,25\n", "2"},
      {"sep=;\nx;y\n1;1.5\n2;-2\n3;30.25\n", "y"},
      {"A title; with, marks\nx\ty\n1\t1,5\n2\t-2\n3\t30,25\n", "y"},
      {"X,Y\n1,1.5\n2,-2\n3,30.25\n", "y"},
      {"Y,y\n1,1.5\n2,-2\n3,30.25\n", "y"},
      {"kind,y\nsum,1.5\nx,-2\nsum,30.25\n", "y"},
      {"2023,2024\n1,1.5\n2,-2\n3,30.25\n", "2024"},
      {",\u8eab\u9577\n0,1.5\n1,-2\n2,30.25\n", "2"},
  };
  for (const CsvCase& each : cases) EXPECT_EQ(refusal_of(each), "read { 1.5, -2, 30.25 }") << each.csv;
}

TEST(DataColumn, ABadCellOrADoubtIsRefusedWithItsPlace) {
  const std::vector<CsvCase> cases = {
      {"x,y\r\n1,2\r\n\r\n3,\r\n", "y", R"(row 4, column 2 ("y"): the cell is empty)"},
      {"x,y\n1,2\n3\n", "y", "row 3, column 2"},
      {"x,y\n1,2\n3,4\n5\n", "2", "row 4, column 2"},
      {"1,\n3,4\n5,6\n", "2", "row 1, column 2: the cell is empty"},
      {"y\n1\n\"\"\n2\n", "", "row 3, column 1"},
      {"y\n1\nabc\n", "", R"(row 3, column 1 ("y"): "abc" is not a finite number)"},
      {"y\nabc\n1\n", "", "row 2, column 1"},
      {"N/A\n1\n2\n", "", "row 1, column 1"},
      {"#DIV/0!\n1\n2\n", "", "row 1, column 1"},
      {"1.O\n1\n2\n", "", "row 1, column 1"},
      {"y\n1\nnan\n", "", "row 3"},
      {"y\n1\n1e999\n", "", "row 3"},
      {"y\n1\n0x10\n", "", "row 3"},
      {"y\n1\n\x1b[2J\n", "", R"("\x1b[2J")"},
      {"x,y\n1,2\n3,4,5\n", "y", "row 3 has 3 cells"},
      {"y\n1.5\n2.5\n3,5\n4.5\n5.5\n", "", "row 4 has 2 cells"},
      {"x,y\n1,2\n", "", R"(it has 2 columns ("x", "y"))"},
      {"x,y\n1,2\n", "z", R"(it has no column "z"; row 1 has "x", "y")"},
      {"x,y\n1,2\n", "3", R"(it has no column "3")"},
      {"y,y\n1,2\n", "y", "several columns"},
      {"1,5\n2,25\n", "", "may be one number or two"},
      {"1,5\n2,25\n", "1", "may be one number or two"},
      {"x;y\na;1,234\nb;5\n", "y", "may divide thousands"},
      {"x;y\na;1.234\nb;5\n", "y", "may divide thousands"},
      {"x;y\na;1,5\nb;1.234\n", "y", "decimal mark is ','"},
      {"y,note\n1,\"open\n2,b\n", "y", "row 2, column 2: the quote is never closed"},
      {"x,y\na,1\nb,2\nTotal:,3\n", "y", R"(row 4 ("Total:", "3") looks like a total)"},
      {"y\n\"1,234.5\"\n", "y", "no marks between thousands"},
      {"y\n", "", "no values"},
      {"\n", "", "no values"},
  };
  for (const CsvCase& each : cases)
    EXPECT_THAT(refusal_of(each), testing::HasSubstr(each.message)) << each.csv;
}

TEST(DataColumn, TheLimitIsExact) {
  std::string csv = "y\n";
  for (int i = 0; i < 250'000; ++i) csv += "1\n";
  EXPECT_EQ(read_column(csv, "").size(), 250'000);
  EXPECT_THAT(refusal_of({csv + "1\n"}), testing::HasSubstr("limit of 250,000 values"));
  EXPECT_THAT(refusal_of({csv + csv}), testing::HasSubstr("limit of 250,000 values"));
}

}  // namespace
}  // namespace mcpi::cli
