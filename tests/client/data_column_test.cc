#include "client/cli/data_column.h"

#include <gmock/gmock.h>

namespace mcpi::cli {
namespace {

using testing::HasSubstr;

struct CsvCase {
  std::string csv;
  std::string column;
  std::string message;
};

std::string outcome_of(const CsvCase& given) {
  try {
    return "read " + testing::PrintToString(read_column(given.csv, given.column).values);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

void expect_the_three_values(const std::vector<CsvCase>& cases) {
  for (const CsvCase& each : cases) EXPECT_EQ(outcome_of(each), "read { 1.5, -2, 30.25 }") << each.csv;
}

void expect_outcomes(const std::vector<CsvCase>& cases) {
  for (const CsvCase& each : cases) EXPECT_THAT(outcome_of(each), HasSubstr(each.message)) << each.csv;
}

TEST(DataColumn, AFileAsPeopleSaveItReadsAsACleanOne) {
  expect_the_three_values({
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
  });
}

TEST(DataColumn, ABadCellOrADoubtIsRefusedWithItsPlace) {
  expect_outcomes({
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
  });
}

TEST(DataColumn, ReadsWhatPandasWrites) {
  expect_the_three_values({
      {",0\n0,1.5\n1,-2.0\n2,30.25\n", "2"},
      {",0\n0,1.5\n1,-2.0\n2,30.25\n", "0"},
      {",0\n0,1.5\n1,-2.0\n2,30.25\n", ""},
      {",0\na,1.5\nb,-2.0\nc,30.25\n", "2"},
      {";0\n0;1,5\n1;-2,0\n2;30,25\n", "2"},
      {",0.95\n0,1.5\n1,-2.0\n2,30.25\n", "2"},
      {"day,0\n2024-01-01,1.5\n2024-01-02,-2.0\n2024-01-03,30.25\n", "2"},
      {",,0\na,1,1.5\na,2,-2.0\nb,1,30.25\n", "3"},
      {",0,1\n0,7,1.5\n1,8,-2.0\n2,9,30.25\n", "3"},
      {",0,1\n0,7,1.5\n1,8,-2.0\n2,9,30.25\n", "\"1\""},
      {",2020,2024\na,7,1.5\nb,8,-2.0\nc,9,30.25\n", "3"},
      {"    x      y\n0  10   1.50\n1  20  -2.00\n2  30  30.25\n", "y"},
  });
  expect_outcomes({
      {",0,1\n0,7,1.5\n1,8,-2.0\n", "1", "one column's position and another's name"},
      {" 0\n0 15\n1 25\n2 3\n", "0", "read { 15, 25, 3 }"},
      {"x y z\n1 2 3\n4  6\n7 8 9\n", "y", "row 3 has 2 cells"},
  });
}

TEST(DataColumn, ReadsWhatRWrites) {
  expect_the_three_values({
      {"\"\",\"y\"\n\"1\",1.5\n\"2\",-2\n\"3\",30.25\n", ""},
      {"\"\";\"x\";\"y\"\n\"1\";10;1,5\n\"2\";20;-2\n\"3\";30;30,25\n", "y"},
      {"\"y\"\n1,5\n-2\n30,25\n", "y"},
      {"\"2024\"\n1.5\n-2\n30.25\n", ""},
      {"\"x\" \"y\"\n\"1\" 10 1.5\n\"2\" 20 -2\n\"3\" 30 30.25\n", "y"},
      {"\"x\" \"y\"\n\"1\" 10 1.5\n\"2\" 20 -2\n\"3\" 30 30.25\n", "3"},
      {"\"x\"\n\"1\" 1.5\n\"2\" -2\n\"3\" 30.25\n", ""},
      {"\"y\" \"z\"\n\"a\" 1,5 \"p q\"\n\"b\" -2 \"\"\n\"c\" 30,25 \"r\"\n", "y"},
      {"\"y\",\"z\"\n\"7\",1.5,10\n\"3\",-2,20\n\"9\",30.25,30\n", "y"},
      {"y\tz\nabc\t1.5\t10\ndef\t-2\t20\nghi\t30.25\t30\n", "y"},
      {"y z\n1 1.5 10\n2 -2 20\n3 30.25 30\n", "y"},
  });
  expect_outcomes({
      {"\"y\"\n\"1\",15\n\"2\",25\n\"3\",3\n", "y", "read { 15, 25, 3 }"},
      {"\"y\"\n\"1\",15\n\"2\",25\n\"3\",3\n", "", "read { 15, 25, 3 }"},
      {"\"y\"\n\"1\" 150\n\"2\" 250\n", "y", "read { 150, 250 }"},
      {"\"y\"\n\"1\" 1.5\n\"2\" NA\n", "y", R"(row 3, column 2 ("y"): "NA" is not)"},
  });
}

TEST(DataColumn, AnExtraCellIsNotAlwaysARowName) {
  expect_outcomes({
      {"x;y\n1;15;\n2;25;\n", "x", "read { 1, 2 }"},
      {"x,y\n1,1,5\n2,2,5\n", "y", "row 2 has 3 cells"},
      {"x;y\n0.5;15;7\n0.6;25;8\n", "y", "row 2 has 3 cells"},
      {"y\n1,234.5\n2,345.5\n", "y", "row 2 has 2 cells"},
      {"y\n1 234\n2 345\n", "y", "no marks between thousands"},
      {"y\n1 234 567,5\n2 345 678,5\n", "y", "row 2"},
      {"Net sales\n1 234\n2 345\n", "1", "may be one number or two"},
  });
}

TEST(DataColumn, ReadsWhatNumPyWrites) {
  expect_the_three_values({
      {"1.0e+01 1.500e+00\n2.0e+01 -2.000e+00\n3.0e+01 3.025e+01\n", "2"},
      {"# x y\n10 1.5\n20 -2\n30 30.25\n", "y"},
      {"# y x\n1.5 10\n-2 20\n30.25 30\n", "Y"},
      {"# x,y\n10,1.5\n20,-2\n30,30.25\n", "y"},
      {"# y,x\n1.5,10\n-2,20\n30.25,30\n", "y"},
      {"# x y\n10,1.5\n20,-2\n30,30.25\n", "y"},
      {"# y, x\n1.5 10\n-2 20\n30.25 30\n", "y"},
      {"#y\tx\n1.5\t10\n-2\t20\n30.25\t30\n", "y"},
      {"# y\n1.5\n-2\n30.25\n", "y"},
      {"# y values\n# x y\n# y is in metres\n  10    1.5\n  20   -2\n  30   30.25\n# end; y\n", "y"},
  });
  expect_outcomes({
      {"# x,y\n10,15\n20,25\n", "1", "read { 10, 20 }"},
      {"# x y\n10 1.5\n", "z", R"(row 1 has "x", "y")"},
      {"10 1.5\n# new y\n20 2.5\n", "y", "no column"},
  });
}

TEST(DataColumn, CountsAColumnThatMostRowsLeaveBlank) {
  expect_outcomes({
      {"day,sales\n1,50\n2,60\n3,70\n4,\n5,\n6,\n7,\n", "", "it has 2 columns"},
      {"day;sales\n1;50\n2;60\n3;\n4;\n5;\n6;\n", "", "it has 2 columns"},
      {"day,sold,note\n1,5,\n2,6,rain\n3,7,\n4,8,\n5,9,\n", "", "it has 3 columns"},
  });
  expect_the_three_values({{"y,note\n1.5,checked\n-2,\n30.25,\n", ""}});
}

TEST(DataColumn, SkipsCommentsButNotWhatOnlyLooksLikeOne) {
  expect_the_three_values({
      {"y\n1.5\n# recalibrated\n-2\n#again!\n#\n30.25\n", "y"},
      {"y\n1.5\n#7.5\n# 8\n-2\n30.25\n", ""},
      {"x,y\n1,1.5\n#2,7.5\n3,-2\n# a 5,\"inch pipe\n4,30.25\n", "y"},
      {"x,y\na,1.5\n# b,7.5\nc,-2\nd,30.25\n", "y"},
      {"#,y\n1,1.5\n2,-2\n3,30.25\n", "y"},
      {"# of eggs,x\n1.5,1\n-2,2\n30.25,3\n", "# of eggs"},
      {"x,y\n#1,1.5\n#2,-2\n#3,30.25\n", "y"},
      {"x,y\nred,1.5\n#ff0,-2\nblue,30.25\n", "y"},
  });
  for (const std::string code : {"#N/A", "#NV", "#VALUE!", "#####", "Err:502"}) {
    expect_outcomes({{"y\n1\n" + code + "\n2\n", "y", "row 3"}, {code + "\n1\n2\n", "", "row 1"}});
  }
}

TEST(DataColumn, FindsTheSeparator) {
  expect_the_three_values({
      {"sep=|\nx|y\n1|1.5\n2|-2\n3|30.25\n", "y"},
      {"\"sep=:\"\r\n1:1,5\r\n2:-2\r\n3:30,25\r\n", "2"},
      {"sep=,\nx,y\na;b,1.5\nc;d,-2\ne;f,30.25\n", "y"},
      {"sep=;\n1.5\n-2\n30.25\n", ""},
      {"x|y\na|1,5\nb|-2,0\nc|30,25\n", "y"},
      {"x y\n1 1,5\n2 -2,0\n3 30,25\n", "y"},
      {"A title\nx y\n1 1.5\n2 -2\n3 30.25\n", "2"},
      {"1 Jan 2024,1.5\n2 Jan 2024,-2\n3 Jan 2024,30.25\n", "2"},
      {"1|a,1.5\n2|b,-2\n3|c,30.25\n", "2"},
  });
  expect_outcomes({{"Body mass\n70\n", "Body mass", "read { 70 }"}});
}

TEST(DataColumn, AnOddFirstValueIsNotDroppedAsAHeader) {
  for (const std::string minus : {"\u2013", "\u2014", "\u2010", "\uff0d", "\u00a0-"}) {
    expect_outcomes({{minus + "1.5\n2.5\n3\n", "", "read { -1.5, 2.5, 3 }"}});
  }
  for (const std::string cell : {"\u2013", "\u20ac1.5", "\u00a31.5", "\u22481.5", "\ufffd1.5", "\uff11.5"}) {
    expect_outcomes({{cell + "\n2.5\n3\n", "", "row 1, column 1"}});
  }
  for (const std::string name : {"PM2.5", "\u03c32", "\u20ac"}) {
    expect_the_three_values({{name + "\n1.5\n-2\n30.25\n", ""}});
  }
  expect_the_three_values({{",1.5\nb,-2\nc,30.25\n", "2"}, {"control,1.5\n1,-2\n2,30.25\n", "2"}});
  expect_outcomes({{"0,1.5\n1,2.5\n", "0", "no column"}, {"1,2\n3,4\n5,6\n", "3", "no column"}});
}

TEST(DataColumn, RefusesARowThatSumsUpTheOthers) {
  expect_outcomes({
      {"id,y\n1,1.5\n2,2.5\n3,3\nMean,2.33\nSD,0.76\n", "y", R"(row 5 ("Mean", "2.33") looks like a total)"},
      {"id,y\n1,1.5\n2,2.5\n3,3\nStd. dev.,0.62\n", "y", "row 5"},
      {"id,y\n1,1.5\n2,2.5\n3,3\nYhteens\u00e4,7\n", "y", "row 5"},
      {"id,y\n1,1.5\n2,2.5\n3,3\n,2.33\n", "y", "row 5"},
      {"id,y\na,1.5\nb,2.5\nc,3\nMedian,2.5\nRange,1.5\n", "y", "row 5"},
      {"id,y\na,1.5\nb,2.5\nc,3\nAll,7\n", "y", "row 5"},
      {"y,note\n1.5,\n2.5,\n3,\n0.76,S.D. (kg)\n", "y", "row 5"},
      {"y\n1.5\n2.5\n3\n\n7\n", "y", "row 6"},
      {"id,y\nTotal,7\na,1.5\nb,2.5\nc,3\n", "y", "row 2"},
  });
  expect_the_three_values({
      {"name,y\nAnn,1.5\nBob,-2\nMax,30.25\n", "y"},
      {"name,y\r\r\nAnn,1.5\r\r\nMax,-2\r\r\nBob,30.25\r\r\n", "y"},
      {"state,y\nRI,1.5\nSC,-2\nSD,30.25\n", "y"},
      {"dose,y\n1,1.5\n2,-2\ncontrol,30.25\n", "y"},
      {"p,y\nmin,1.5\n50%,-2\nmax,30.25\n", "y"},
  });
  expect_outcomes({{"y\n1\n2\n3\n6\n", "y", "read { 1, 2, 3, 6 }"}});
}

TEST(DataColumn, GivesAnAccountOfWhatItRead) {
  EXPECT_EQ(read_column("x,y\n\n1,1.5\n2,-2\n3,1e-30\n", "2").account,
            R"(3 values in column 2 ("y"), rows 3 to 5; first 1.5, last 1e-30)");
  EXPECT_EQ(read_column("7\n", "").account, "1 value in column 1, row 1: 7");
}

TEST(DataColumn, StatesADoubtThatTheFileCannotSettle) {
  EXPECT_THAT(read_column("2024\n1.5\n2.5\n", "").doubt, HasSubstr("row 1 was read as a value"));
  EXPECT_THAT(read_column("0,1\n7,1.5\n8,2.5\n", "2").doubt, HasSubstr("row 1 was read as a value"));
  EXPECT_THAT(read_column("Survey, 2024\n\na,1\nb,2\n", "2").doubt, HasSubstr("row 1 was read as a value"));
  EXPECT_THAT(read_column("y\n1,15\n2,25\n3,3\n", "y").doubt, HasSubstr("decimal marks"));
  EXPECT_EQ(read_column("7\n1.5\n2.5\n", "").doubt, "");
  EXPECT_EQ(read_column("y\n1,15\n7,25\n3,3\n", "y").doubt, "");
}

TEST(DataColumn, TheLimitIsExact) {
  std::string csv = "y\n";
  for (int i = 0; i < 250'000; ++i) csv += "1\n";
  EXPECT_EQ(read_column(csv, "").values.size(), 250'000);
  EXPECT_THAT(outcome_of({csv + "1\n"}), HasSubstr("limit of 250,000 values"));
  EXPECT_THAT(outcome_of({csv + csv}), HasSubstr("limit of 250,000 values"));
}

}  // namespace
}  // namespace mcpi::cli
