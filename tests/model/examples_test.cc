// The files in examples/ against values found another way, and the docs against the language.
#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "model/eval/report.h"
#include "model/limits.h"
#include "model/lower/builtins.h"
#include "model/lower/statistics.h"
#include "model/lower/table_functions.h"
#include "tests/model/helpers.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

std::string project_file(const std::string& path) {
  const std::ifstream file(MCPI_SOURCE_DIR "/" + path);
  EXPECT_TRUE(file.good()) << path;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

Model example(const std::string& name) { return checked({project_file("examples/" + name + ".mc")}); }

std::vector<Data> observations() {
  std::istringstream rows(project_file("examples/observations.csv"));
  std::string header;
  rows >> header;
  return {{header, {std::istream_iterator<double>(rows), {}}}};
}

// To within four standard errors.
void expect_mean(const Model& model, int samples, int result, double expected) {
  const std::size_t dimension = model.program.dimension;
  const std::vector<u32> words = random_words(1, samples * model.program.dimension);
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < samples; ++i) {
    const double miss = evaluate(model, std::span(words).subspan(i * dimension))[result] - expected;
    sum += miss;
    squares += miss * miss;
  }
  const double mean_miss = sum / samples;
  EXPECT_NEAR(mean_miss, 0, 4 * std::sqrt((squares / samples - mean_miss * mean_miss) / samples)) << expected;
}

// By the midpoint rule, for a model of one dimension.
std::vector<double> midpoint_means(const Model& model, int points) {
  std::vector<double> means(model.program.results.size());
  for (int i = 0; i < points; ++i) {
    const std::vector<double> values = evaluate(model, {{word_at((i + 0.5) / points)}});
    for (std::size_t k = 0; k < means.size(); ++k) means[k] += values[k] / points;
  }
  return means;
}

TEST(Examples, OfTheBasicLanguage) {
  expect_mean(example("asian"), 5'000, 0, 5.83685);
  expect_mean(example("keister"), 20'000, 0, -71.6332342802251);
  expect_mean(example("poisson"), 1'000, 0, 1);
  expect_mean(example("product_peak"), 20'000, 0, 133.462432982422);
  expect_mean(example("triangle"), 20'000, 0, 1.0 / 2);
  expect_mean(example("triangle"), 20'000, 1, 1.0 / 3);
  expect_mean(example("triangle"), 20'000, 2, 1.0 / 6);
}

// A kernel on cuRAND gave 5.5671 from 1.5e9 paths, with a standard error of 0.0002.
TEST(Examples, HestonBarrier) { expect_mean(example("heston_barrier"), 3'000, 0, 5.5671); }

// A kernel on cuRAND gave 9.30788 from 6e10 samples, with a standard error of 0.00005.
TEST(Examples, Basket) { expect_mean(example("basket"), 100'000, 0, 9.30788); }

// tests/bench/test_truths.py finds these without sampling.
TEST(Examples, Slab) {
  expect_mean(example("slab"), 2'000, 0, 0.214568);
  expect_mean(example("slab"), 2'000, 1, 0.395824);
}
TEST(Examples, LocalVolatility) { expect_mean(example("local_volatility"), 5'000, 0, 11.0294); }

TEST(Examples, StrikesShareTheAsianCallsPaths) {
  const Model strikes = example("strikes");
  ASSERT_EQ(strikes.program.results.size(), 20);
  const std::vector<u32> words = random_words(1, 64);
  const std::vector<double> prices = evaluate(strikes, words);
  for (int k = 0; k < 19; ++k) {
    const int strike = 55 + 5 * k;
    const Model one =
        checked({.text = project_file("examples/asian.mc"), .settings = {{"strike", 1.0 * strike}}});
    EXPECT_EQ(strikes.program.results[k].name, fmt::format("price[{}]", strike));
    EXPECT_EQ(prices[k], evaluate(one, words)[0]);
  }
  EXPECT_GT(prices.front(), 0);
  EXPECT_EQ(prices.back(), 0);
}

// The same difference of Black and Scholes's formula.
TEST(Examples, Delta) { EXPECT_NEAR(midpoint_means(example("delta"), 50'000)[0], 0.636809, 2e-5); }

// The prior is conjugate, so both have closed forms.
TEST(Examples, Posterior) {
  const Model model = checked({.text = project_file("examples/posterior.mc"), .data = observations()});
  const std::vector<double> means = midpoint_means(model, 500);
  EXPECT_NEAR(means[0] / 2.24354e-177, 1, 1e-5);
  EXPECT_NEAR(linearize(model.program.reports.at(0), model.values, {{means[1], means[0]}}).value, 5.259755,
              1e-6);
}

// Too rare to sample here. For each load, bisection finds how many of the strength's words fail; the expected
// value is a quadrature of Weibull's distribution function against the load's density.
TEST(Examples, Failure) {
  constexpr int kLoads = 2'000;
  const Model model = example("failure");
  EXPECT_TRUE(model.program.results[0].indicator);
  double probability = 0;
  for (int i = 0; i < kLoads; ++i) {
    const double t = (i + 0.5) / kLoads;  // u = 1 - t^3 crowds the points into the heaviest loads.
    u32 failing = 0;
    for (u32 bit = 1U << 31; bit != 0; bit >>= 1) {
      if (evaluate(model, {{(failing | bit) - 1, word_at(1 - t * t * t)}})[0] == 1) failing |= bit;
    }
    probability += failing / 0x1p32 * 3 * t * t / kLoads;
  }
  EXPECT_NEAR(probability, 9.8963e-7, 1e-9);
}

// From the Markov chain of the queue's length at each arrival.
TEST(Examples, Queue) {
  const Model model = example("queue");
  EXPECT_EQ(model.program.dimension, 4'000);
  expect_mean(model, 300, 0, 3.95);
}

TEST(Examples, InTheDocsGiveFiniteResults) {
  const std::string page = project_file("docs/models.md");
  const std::string fence = "```mc\n";
  int blocks = 0;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++blocks) {
    at += fence.size();
    const std::string text = page.substr(at, page.find("```", at) - at);
    const Model model = checked({text});
    for (const double value : evaluate(model, random_words(1, model.program.dimension))) {
      EXPECT_TRUE(std::isfinite(value)) << text;
    }
  }
  EXPECT_GT(blocks, 0);
}

TEST(Reference, NamesEveryBuiltin) {
  const std::string page = project_file("docs/language.md");
  for (const auto table : {functions(), distributions()}) {
    for (const Builtin& builtin : table) {
      EXPECT_TRUE(page.find(fmt::format("`{}`", builtin.name)) != std::string::npos ||
                  page.find(fmt::format("`{}({})`", builtin.name, builtin.parameters)) != std::string::npos)
          << builtin.name;
    }
  }
  for (const std::string_view name : Statistics::names())
    EXPECT_THAT(page, testing::HasSubstr(fmt::format("`{}`", name)));
  for (const TableFunction& function : table_functions())
    EXPECT_TRUE(page.find(fmt::format("`{}({})`", function.name, function.parameters)) != std::string::npos)
        << function.name;
}

TEST(Reference, StatesTheLimitsThatHold) {
  const std::string page = project_file("docs/language.md");
  std::istringstream lines(page.substr(page.find("| What | At most |")));
  std::vector<int> stated;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    std::string digits = line.substr(line.rfind('|', line.size() - 2));
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    if (!digits.empty()) stated.push_back(std::stoi(digits));
  }
  EXPECT_THAT(stated, testing::ElementsAre(
                          kMaxTextBytes, kMaxNameLength, kMaxNesting, kMaxInputs, kMaxResults, kMaxDimension,
                          kMaxPairs, kMaxQuantiles, kMaxBinWords, kMaxCost, kMaxInstructions, kMaxTableCells,
                          kMaxValues, kMaxWritableCells, kMaxSortedCells, kMaxLoopBound, kMaxCheckingSteps));
}

}  // namespace
}  // namespace mcpi::model
