// What guides a pilot: margins, and gradients in the normal draws.
#include <gmock/gmock.h>

#include <cmath>

#include "model/eval/gradient.h"
#include "tests/model/helpers.h"

namespace mcpi::model {
namespace {

// With a = 0.25 and b = 0.5.
double margin_of(const std::string& text) {
  const Model draft = compile_draft({"a = uniform(0, 1); b = uniform(0, 1)\n" + text}, Aim::kEstimates);
  return results_at(watch_results(draft, std::array{0}), {0.25, 0.5}).at(1);
}

TEST(Margins, FollowTheComparisonThatDecides) {
  for (const auto& [text, margin] : std::vector<std::pair<std::string, double>>{
           {"a > b", -0.25},
           {"a < b", 0.25},
           {"a > 0.9 and b > 0.9", -0.65},
           {"a > 0.9 or b > 0.9", -0.4},
           {"not a < 2", -1.75},
           {"1 - (a < 2)", -1.75},
           {"exp(a) * max(b - 3, 0)", -2.5},
           {"if(a > 0.5, b, 0)", -0.25},
           {"hit = 0; for i in 1:20 { if a * sin(i) > 1 { hit = 1 } }; hit", 0.25 * std::sin(14) - 1},
           {"a + b", 0}}) {
    EXPECT_NEAR(margin_of(text), margin, 1e-8) << text;
  }
}

TEST(Gradients, AgreeWithDifferencesThroughLoopsAndTables) {
  const Model model =
      checked({"z = normal(zeros(12), 1); u = uniform(0, 1); s = 1; for i in 1:12 { s = s * exp(z[i] / i) + "
               "sqrt(max(z[i], 0)) }\n"
               "s * u + max(cumsum(z))"});
  std::vector<u32> words(model.program.dimension);
  for (std::size_t j = 0; j < words.size(); ++j)
    words[j] = word_at(0.5 + 0.4 * std::sin(static_cast<double>(3 * j + 1)));
  Tape tape(model);
  tape.run(words);
  const std::vector<double> gradient = tape.gradient(model.program.results[0]);

  const auto normal = [](u32 word) { return info(Op::kDrawNormal).quantile(0, 0, word); };
  for (std::size_t j = 0; j < 12; ++j) {
    std::vector<u32> lower = words;
    std::vector<u32> upper = words;
    lower[j] -= 10'000;
    upper[j] += 10'000;
    const double slope =
        (evaluate(model, upper)[0] - evaluate(model, lower)[0]) / (normal(upper[j]) - normal(lower[j]));
    EXPECT_NEAR(gradient[j], slope, 1e-6) << j;
  }
  EXPECT_EQ(gradient[12], 0);
}

}  // namespace
}  // namespace mcpi::model
