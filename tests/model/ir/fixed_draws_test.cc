#include "model/ir/fixed_draws.h"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/distributions/draw_table.h"
#include "model/eval/machine.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

// Gives where each fixed draw's table starts, or 0 for a blank one. The others are held to the scalar
// machine.
std::vector<u32> starts_of_tables(const std::string& text) {
  const Model model = checked({text});
  const FixedDraws fixed(model.program);
  const std::vector<u32> words = fixed.tabulate(model.values);
  EXPECT_LE(words.size() * sizeof(u32), kMaxDrawTableBytes);

  const std::vector coordinates(model.program.dimension, word_at(0.7));
  const Machine machine(model.program, model.values, coordinates);
  std::vector<u32> starts;
  for (const Machine::Draw& draw : machine.draws()) {
    if (!fixed.has(*draw.step)) continue;
    const u32 start = words.at(draw.step->out);
    EXPECT_EQ(start % 4, 0);
    const DrawTable table = draw_table(&words.at(start));
    const bool blank = table.kind == kBlankTable;
    starts.push_back(blank ? 0 : start);
    if (blank) continue;
    EXPECT_NEAR(look_up_draw(table, word_at(0.7)), draw.value, 1e-9 * std::abs(draw.value));
  }
  return starts;
}

TEST(FixedDraws, AreThoseOfParamsAndConstants) {
  const std::vector<u32> starts = starts_of_tables(
      "param k = 3\nchi_square(k) + pert(1, 2, k) + student_t(5) + binomial(k, 1 / k) + poisson(k) + "
      "negative_binomial(k, 0.5) + truncated_normal(k, 2, 0, inf)");
  EXPECT_EQ(std::set(starts.begin(), starts.end()).size(), 7);
  EXPECT_EQ(std::ranges::count(starts, 0), 0);

  for (const char* text : {"normal(0, 1)", "beta_dist(2, uniform(1, 2))", "sum(i in 1:3, student_t(i))",
                           "a = 1; for i in 1:3 { a = 1 + gamma_dist(a, 1) }; a"}) {
    EXPECT_TRUE(FixedDraws(checked({text}).program).empty()) << text;
  }
}

TEST(FixedDraws, ShareATableIfTheyAreAlike) {
  const std::vector<u32> starts = starts_of_tables("gamma_dist(2, 5) + chi_square(4) + student_t(2)");
  ASSERT_EQ(starts.size(), 3);
  EXPECT_EQ(starts[0], starts[1]);
  EXPECT_NE(starts[0], starts[2]);
}

TEST(FixedDraws, HaveBlankTablesForExtremeArgumentsAndPastTheRoom) {
  const std::vector<u32> extreme = starts_of_tables("poisson(1e9) + student_t(1e-3) + student_t(3)");
  ASSERT_EQ(extreme.size(), 3);
  EXPECT_EQ(extreme[0], 0);
  EXPECT_EQ(extreme[1], 0);
  EXPECT_NE(extreme[2], 0);

  std::string text = "0";
  for (int i = 0; i < 50; ++i) text += fmt::format(" + binomial({}, 0.5)", 2'000'000 + i);
  const std::vector<u32> many = starts_of_tables(text);
  EXPECT_NE(many.front(), 0);
  EXPECT_EQ(many.back(), 0);
}

}  // namespace
}  // namespace mcpi::model
