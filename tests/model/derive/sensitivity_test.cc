#include <gmock/gmock.h>

#include "tests/model/helpers.h"
#include "tests/model/random_model.h"

namespace mcpi::model {
namespace {

using testing::HasSubstr;

TEST(Sensitivity, NamesEachInputByItsOutermostAssignment) {
  const Model model = checked(
      {.text = "over x[3] = 0:1; def life() { u = uniform(0, 1); -log(u) }\n"
               "pump = life(); valve = life(); s = 0; for i in 1:4 { s += normal(0, 1) * poisson(2) }\n"
               "out y = sum(x) + pump + valve + s + normal(0, 1) + life()",
       .sensitivity = true});
  std::vector<std::string> inputs;
  for (const Report& report : model.program.reports) {
    if (report.index && report.index->is_total) inputs.push_back(report.index->input);
  }
  EXPECT_THAT(inputs, testing::ElementsAre("x", "pump", "valve", "s", "draw#1", "u"));
}

TEST(Sensitivity, RunsRandomModelsOnBothSetsOfDraws) {
  int compared = 0;
  for (u64 seed = 1; seed <= 40; ++seed) {
    auto [source, meaning] = random_model(seed);
    SCOPED_TRACE(source.text);
    source.sensitivity = true;
    const Model model = checked(source);
    const std::vector<u32> words = random_words(seed, model.program.dimension);
    std::array<std::vector<u32>, 2> halves;
    for (std::size_t k = 0; k < words.size(); ++k) halves.at(k % 2).push_back(words[k]);
    const std::vector<double> a = meaning(halves[0]);
    const std::vector<double> b = meaning(halves[1]);
    const std::vector<double> found = evaluate(model, words);
    const std::vector<Result>& results = model.program.results;
    for (std::size_t i = 0; i < a.size(); ++i) {
      EXPECT_NEAR(found[i], a[i], 1e-9 * (1 + std::abs(a[i])));
      const auto square =
          std::ranges::find(results, "the squared change in " + results[i].name, &Result::name);
      if (square == results.end()) continue;
      EXPECT_NEAR(std::sqrt(found[square - results.begin()]), std::abs(a[i] - b[i]),
                  1e-8 * (1 + std::abs(a[i])));
      ++compared;
    }
  }
  EXPECT_GT(compared, 30);
}

TEST(Sensitivity, IsRefusedWithTheCause) {
  const auto refusal = [](const std::string& text) {
    return refusal_of({.text = text, .sensitivity = true});
  };
  EXPECT_THAT(refusal("x = normal(0, 1); log_weight(-x^2); x"), HasSubstr("independent inputs"));
  EXPECT_THAT(refusal("2 + 2"), HasSubstr("no result varies"));
  EXPECT_THAT(refusal("0" + repeated(" + normal(0, 1)", 65)), HasSubstr("draws 65 variables"));
  EXPECT_THAT(refusal("x = normal(0, 1); y = normal(0, 1); for k in 1:65 { out r[k] = x + k * y }"),
              HasSubstr("the limit is 128"));
}

}  // namespace
}  // namespace mcpi::model
