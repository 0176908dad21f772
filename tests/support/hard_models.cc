#include "tests/support/hard_models.h"

#include <cmath>

#include "tests/support/models.h"

namespace mcpi::test {
namespace {

// From -1 to 1.
double wobble(std::size_t index) { return std::sin(static_cast<double>(index * index + 1)); }

learn::Rotation arbitrary_rotation(int dimension) {
  learn::Rotation rotation{2};
  for (int i = 0; i < 2 * dimension; ++i) rotation.angles.push_back(wobble(i));
  return rotation;
}

learn::Stretch arbitrary_stretch(int dimension) {
  learn::Stretch stretch = learn::Stretch::none(dimension);
  for (double& edge : stretch.edges) edge += 0.4 * edge * (1 - edge);
  return stretch;
}

learn::Mixture arbitrary_mixture(int dimension, bool correlated) {
  learn::Mixture mixture = learn::Mixture::searching(dimension, correlated);
  std::ranges::fill(mixture.shares, 1.0 / mixture.size());
  for (std::size_t i = std::size_t{2} * dimension; i < mixture.means.size(); ++i) {
    mixture.means[i] = 0.5 * wobble(i);
    mixture.deviations[i] = 1 + 0.2 * wobble(i + 1);
  }
  for (std::size_t i = std::size_t{2} * dimension * dimension; i < mixture.slopes.size(); ++i)
    mixture.slopes[i] = 0.1 * wobble(i);
  return mixture;
}

}  // namespace

// The plane, the four regions and the misleading margin are problems 107, 111 and 110 of TNO's black-box
// reliability challenge.
std::vector<HardModel> hard_models() {
  const std::string two = "a = normal(0, 1); b = normal(0, 1); ";
  const auto text_of = [](const char* name) { return example(name).source.text; };
  return {
      {"sharp_peak", text_of("sharp_peak"), 0.87067591732831, 2e-3},
      {"asian", text_of("asian"), 5.836847620844, 5e-4},
      {"resonance",
       "over m = 50:250; over c = -1:1\n"
       "(1 + c^2) * 3 / 8 * (0.1 / pi / ((m - 125)^2 + 0.01) + exp(-m / 50) / 50)",
       1.36046243, 1e-4},
      {"diagonal",
       "over x[4] = 0:1; def g(c) = exp(-400 * sum((x - c)^2)) * (400 / pi)^2; (g(1/3) + g(2/3)) / 2", 1,
       3e-3},
      {"unequal_peaks",
       "over x[4] = 0:1; def g(c, s) = prod(normpdf((x - c) / s) / s); g(0.3, 0.035) + g(0.7, 0.012)", 2,
       3e-3},
      {"parabola",
       "n = 2000; a = normal(0, 10); b = normal(0, 10); c = normal(0, 10); x = cumsum(zeros(n) + 1) / n\n"
       "observed = 1 + 2 * x - 3 * x^2 + sqrt(2) * sin(cumsum(zeros(n) + 1)^2)\n"
       "log_weight(-sum((observed - (a + b * x + c * x^2))^2) / 2); out slope = b",
       1.9957240, 1e-3},
      {"failure", text_of("failure"), 9.8963e-7, 0.02},
      {"plane", "sum(normal(zeros(10), 1)) > 5 * sqrt(10)", 2.866516e-7, 0.01},
      {"curved_edge", two + "a > 4.5 + 0.2 * b^2", 1.988103e-6, 0.02},
      {"two_regions", two + "abs(a + b) > 5 * sqrt(2)", 5.733031e-7, 0.02},
      {"four_regions", two + "abs(a * b) > 12.5", 8.035086e-7, 0.03},
      {"misleading", two + "min(if(a <= 3.5, 0.85 - 0.1 * a, 4 - a), if(b <= 2, 2.3 - b, 0.5 - 0.1 * b)) < 0",
       3.195788e-5, 0.02},
      {"short_lives", "sum(i in 1:20, exponential(1)) < 4", 1.020052e-8, 0.08},
      {"sphere", "sum(normal(zeros(10), 1)^2) > 60", 3.624301e-9, 0.1},
      {"gammas", "gamma_dist(2, 1) + gamma_dist(3, 1) > 22", 3.291666e-6, 0.03},
      {"threshold", "gumbel(0, 1) > 18.3", 1.128265e-8, 0.01},
      {"far_quantile", "report q = quantile(normal(0, 1) + normal(0, 1), 1 - 1e-6)", 6.722357, 2e-3},
  };
}

std::vector<std::string> models_to_change() {
  return {
      ("over x = 0:inf; z = normal(0, 1); out a = exp(-x) * cos(z + normal(0, 1)); "
       "out b = exp(-2 * x) * uniform(0, 1)"),
      ("exponential(2) + poisson(3) * gamma_dist(2, 1) + bernoulli(0.3) * triangular(0, 1, 3) + "
       "integer(1, 4) * normal(1, 1)"),
      ("s = 0; k = 0; while s < 1 and k < 5 limit 5 { s += uniform(0, 1) + normal(0, 0.1); k += 1 }; "
       "k + s * normal(1, 1)"),
      ("t = zeros(11); for i in 1:3 { for j in 1:i { t[i + j] += normal(i, 1)^2 } }; "
       "out cells = t + uniform(0, 1)"),
      "y = normal(0, 1) + uniform(0, 1); report q = quantile(y, 0.8); report s = sd(y * normal(0, 1))",
      "y = normal(0, 1); log_weight(-(y - uniform(0, 1))^2); out m = y + normal(0, 1)",
      "over x = 0:1; out m = x; report h = histogram(x, 2, 0, 1, x * normal(1, 1))",
  };
}

std::vector<model::Method> arbitrary_methods(const model::Program& program) {
  const int dimension = program.dimension;
  return {{arbitrary_rotation(dimension)},
          {.map = arbitrary_stretch(dimension)},
          {.map = arbitrary_mixture(dimension, false)},
          {.map = arbitrary_mixture(dimension, !model::Coordinates(program).may_leave)},
          {arbitrary_rotation(dimension), arbitrary_mixture(2, true)}};
}

}  // namespace mcpi::test
