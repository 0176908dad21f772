// Arithmetic on whole tables. Short, long and known tables are lowered differently, and must agree.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "model/limits.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

std::vector<double> cells_of(const Source& source) {
  const Model model = checked(source);
  return results_at(model, std::vector(model.program.dimension, 0.5));
}

TEST(Tables, GiveWhatLoopsOverTheirCellsGive) {
  const std::vector<std::pair<const char*, const char*>> kSame = {
      {"r = 2 * a - exp(b) / 3", "for i in 1:n { r[i] = 2 * a[i] - exp(b[i]) / 3 }"},
      {"r = if(a > 0 and not b > 0, -a, b^2)",
       "for i in 1:n { r[i] = if(a[i] > 0 and not b[i] > 0, -a[i], b[i]^2) }"},
      {"r = cumsum(a)", "for i in 1:n { r[i] = sum(j in 1:i, a[j]) }"},
      {"r = m @ a", "for i in 1:n { r[i] = sum(j in 1:n, m[i, j] * a[j]) }"},
      {"r = a @ m", "for i in 1:n { r[i] = sum(j in 1:n, m[j, i] * a[j]) }"},
      {"r = (m @ transpose(m))[2]", "for i in 1:n { r[i] = sum(j in 1:n, m[2, j] * m[i, j]) }"},
      {"r = r + a @ b + prod(a) + sum(m)",
       "for i in 1:n { r[i] = sum(j in 1:n, a[j] * b[j] + sum(k in 1:n, m[j, k])) + prod(j in 1:n, a[j]) }"},
      // Each of these reads what it overwrites.
      {"r = a; for k in 1:2 { r = m @ r * one }",
       "t = zeros(n); for i in 1:n { t[i] = sum(j in 1:n, m[i, j] * a[j]) }\n"
       "for i in 1:n { r[i] = sum(j in 1:n, m[i, j] * t[j]) }"},
      {"for k in 1:3 { m = transpose(m) * one }; r = m[1]", "for i in 1:n { r[i] = m[i, 1] }"},
      {"m[1] = transpose(m)[2] + a; r = m[1]", "for i in 1:n { r[i] = m[i, 2] + a[i] }"},
      {"t = a + b; a[1] = 9; r = t", "for i in 1:n { r[i] = a[i] + b[i] }"},
  };
  for (const char* one : {"1", "p", "integer(1, 1)"}) {
    for (const int n : {3, 40}) {
      const std::string start = fmt::format(
          "param p = 1; const n = {}; one = {}; a = zeros(n); b = a; r = a; m = zeros(n, n)\n"
          "for i in 1:n {{ a[i] = sin(i * one); b[i] = cos(i * one); for j in 1:n {{ m[i, j] = sin(i + j^2 * "
          "one) }} }}\n",
          n, one);
      for (const auto& [whole, by_cell] : kSame) {
        EXPECT_THAT(cells_of({start + whole + "; r"}),
                    Pointwise(DoubleNear(1e-11), cells_of({start + by_cell + "; r"})))
            << whole << " with " << n << " cells of " << one;
      }
    }
  }
}

TEST(Tables, DrawInRowOrder) {
  for (const int columns : {2, 20}) {
    std::vector<double> points(std::size_t{2} * columns);
    for (int k = 0; double& point : points) point = ++k / 64.0;
    const Model model = checked({fmt::format("uniform(zeros(2, {}), 1)", columns)});
    EXPECT_THAT(results_at(model, points), Pointwise(DoubleNear(1e-9), points));
  }
}

TEST(Tables, AreSortedAtAnyLength) {
  for (const int n : {1, 2, 3, 7, 10, 11, 33, 100, kMaxSortedCells}) {
    std::vector<double> points(n);
    for (int k = 0; double& point : points) point = std::abs(std::sin(++k));
    std::vector<double> sorted = points;
    std::ranges::sort(sorted);
    const Model model = checked({fmt::format("sort(uniform(zeros({}), 1))", n)});
    EXPECT_THAT(results_at(model, points), Pointwise(DoubleNear(1e-9), sorted)) << n;
  }
  EXPECT_THAT(cells_of({"param a = [3, -1, 2]; sort(a)"}), ElementsAre(-1, 2, 3));
  EXPECT_TRUE(std::isnan(value_of("sort([1, log(-uniform(0, 1)), 0])[1]")));
}

TEST(Interpolation, IsLinearBetweenKnotsAndLevelPastThem) {
  for (const char* one : {"1", "p", "integer(1, 1)"}) {
    for (const int n : {3, 30}) {
      const std::string text = fmt::format(
          "param p = 1; xs = cumsum(zeros({}) + 1)^2; interp([-inf, 1, 2.5, 4, 8, 1e9] * {}, xs, sqrt(xs))",
          n, one);
      EXPECT_THAT(cells_of({text}),
                  Pointwise(DoubleNear(1e-14), std::vector<double>{1, 1, 1.5, 2, 2.8, 1.0 * n}))
          << text;
    }
  }
  EXPECT_EQ(value_of("interp(uniform(0, 1), [5], [7])"), 7);
  EXPECT_TRUE(std::isnan(value_of("interp(log(-uniform(0, 1)), [1, 2], [3, 4])")));
}

TEST(Interpolation, PassesOnABadPointOrKnot) {
  EXPECT_TRUE(std::isnan(value_of("interp(log(-uniform(0, 1)), [1], [2])")));
  EXPECT_TRUE(std::isnan(value_of("interp(1, [0, uniform(1, 2) / 0], [0, 1])")));
}

TEST(Interpolation, MayHaveANanKnotWhereItIsNotTaken) {
  EXPECT_EQ(
      value_of("s = 0; for i in 1:2 { if i > 1 { ys = [1, 2, 3, 4, 5, 6, 7, 8, 9]\n"
               "s += interp(7.5, [1, 2, 3, 4, 5, 6, 7 + sqrt(i - 2), 8, 9], ys) * integer(1, 1) } }; s"),
      7.5);
}

TEST(Tables, ThatRepeatOneDrawStillCheckADrawnIndex) {
  for (const char* read : {"a[k]", "m[k, 1]", "m[1, k]", "sum(m[k]) / 40"}) {
    const auto at = [&](int k) {
      return value_of(fmt::format(
          "x = integer(7, 7); a = zeros(2000) + x; m = zeros(40, 40) + x; k = integer({0}, {0}); {1}", k,
          read));
    };
    EXPECT_EQ(at(40), 7) << read;
    EXPECT_TRUE(std::isnan(at(2001))) << read;
  }
}

TEST(Interpolation, TakesRowsByXAndColumnsByY) {
  const std::string text =
      "one = integer(1, 1); m = [[1, 2, 4], [10, 20, 40]]\n"
      "interp2([0, 1, 0.5, 9] * one, [5, 7, 6.5, -9] * one, [0, 1], [5, 6, 7], m)";
  EXPECT_THAT(cells_of({text}), ElementsAre(1, 40, 16.5, 10));
}

TEST(Choice, IsTheQuantileOfItsWeights) {
  for (const auto& [u, chosen] : {std::pair{0.0, 2}, {0.24, 2}, {0.26, 4}, {0.9999999, 4}}) {
    EXPECT_EQ(value_of("choice([0, 1, 0, 3, 0])", u), chosen);
    EXPECT_EQ(value_of("choice([0, 1, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0] * exponential(1))", u), chosen);
  }
}

TEST(Tables, CostNoMoreTextForBeingLong) {
  const auto instructions = [](const char* text, std::size_t size, std::size_t columns) {
    std::vector<double> values(size);
    std::iota(values.begin(), values.end(), 1);
    return checked({.text = text, .data = {{"y", values, columns}}}).program.code.size();
  };
  EXPECT_LT(instructions("param y[,]; z = normal(zeros(len(y)), 1); z @ (y @ z)", 22'500, 150), 60U);
  EXPECT_LT(instructions("param y[,]; sum(y @ y @ normal(zeros(len(y)), 1))", 22'500, 150), 60U);
  EXPECT_LT(instructions("param y[]; r = y - normal(0, 1); s = r / 2; sum(s^2)", kMaxTableCells, 0), 30U);
}

TEST(Tables, GiveOneProgramForAllDataOfOneShape) {
  const auto program_for = [](const std::vector<double>& values) {
    const char* text =
        "param m[,]; z = normal(zeros(2), 1); interp(z @ m @ z, sort(m[1]), m[2]) + choice(m[2])";
    return listing(checked({.text = text, .data = {{"m", values, 2}}}).program);
  };
  EXPECT_EQ(program_for({1, 0, 1, 1}), program_for({-3, 5, 0, 2}));
}

}  // namespace
}  // namespace mcpi::model
