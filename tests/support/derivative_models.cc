#include "tests/support/derivative_models.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <numbers>

#include "tests/support/models.h"

namespace mcpi::test {
namespace {

double density(double z) { return pdf(boost::math::normal(), z); }

model::Source first(std::string text) { return {.text = std::move(text), .derivatives = {"all"}}; }
model::Source second(std::string text) { return {.text = std::move(text), .second_derivatives = {"all"}}; }
model::Source sensitivity(std::string text) { return {.text = std::move(text), .sensitivity = true}; }

// Black and Scholes's, for the call and then the digital: in the spot and the volatility, and then in each
// pair.
std::vector<double> greeks() {
  constexpr double kSpot = 100;
  constexpr double kSigma = 0.2;
  constexpr double kUp = 0.35;
  constexpr double kDown = 0.15;
  const double vega = kSpot * density(kUp);
  const double peak = std::exp(-0.05) * density(kDown) / kSigma;
  return {cdf(boost::math::normal(), kUp),
          vega,
          vega / kSpot / kSpot / kSigma,
          -density(kUp) * kDown / kSigma,
          vega * kUp * kDown / kSigma,
          peak / kSpot,
          -peak * kUp,
          -peak * kUp / kSpot / kSpot / kSigma,
          peak * (kUp * kDown - 1) / kSpot / kSigma,
          peak * (kUp + kDown - kUp * kUp * kDown) / kSigma};
}

std::vector<double> ishigami_indices() {
  const double fourth = std::pow(std::numbers::pi, 4);
  const double one = std::pow(1 + 0.1 * fourth / 5, 2) / 2;
  const double two = 49.0 / 8;
  const double joint = 0.01 * fourth * fourth * 8 / 225;
  const double all = one + two + joint;
  return {one / all, (one + joint) / all, two / all, two / all, 0, joint / all};
}

}  // namespace

Request Studied::request(u64 samples, Sampler sampler) const {
  Request made = model_request("", samples, sampler);
  made.model = {source};
  return made;
}

std::vector<Studied> studied_models() {
  const double z = quantile(boost::math::normal(), 0.95);
  const double skewed = std::exp(z / 2);
  const double tail = std::exp(0.125) * (cdf(boost::math::normal(), 0.5 - z) / 2 + density(0.5 - z)) / 0.05;
  const double orthant = 1 / (2 * std::numbers::pi * std::sqrt(0.75));
  return {
      {"digital", second(example("digital").source.text), greeks()},
      {"ishigami", sensitivity(example("ishigami").source.text), ishigami_indices()},
      {"groups",
       sensitivity("s = 0; for i in 1:10 { s += normal(0, 1) }; n = poisson(10); idle = uniform(0, 1); "
                   "assert(idle > 0)\n"
                   "k = 0; while k < n limit 40 { k += 1 }; s + k + normal(0, sqrt(20))"),
       {0.25, 0.25, 0.25, 0.25, 0, 0, 0.5, 0.5}},
      {"tail",
       first(
           "param s = 0.5; y = lognormal(0, s); report q = quantile(y, 0.95); report t = shortfall(y, 0.95)"),
       {z * skewed, tail}},
      {"bent_quantile",
       second("param s = 0.5; report q = quantile(lognormal(0, s), 0.95)"),
       {z * skewed, z * z * skewed}},
      {"jumping_quantile",
       first("param p = 0.5; y = normal(bernoulli(p), 1); report q = median(y)"),
       {(2 * cdf(boost::math::normal(), 0.5) - 1) / density(0.5)}},
      {"book",
       first("param a = 1; param b = 2.3; loss = a * bernoulli(0.05) + b * bernoulli(0.008) + 0.7 * "
             "bernoulli(0.1)\n"
             "report q = quantile(loss, 0.99); report t = shortfall(loss, 0.99)"),
       {1, 0, 0.24, 0.8}},
      {"near_a_cap",
       first("param d = 1; report q = quantile(min(lognormal(0, 1) - d, 3) + d / 2, 0.9)"),
       {-0.5}},
      {"correlated",
       first("param c = [[1, 0.5], [0.5, 1]]; min(cholesky(c) @ normal(zeros(2), 1)) > 0"),
       {-orthant / 4, orthant / 2, orthant / 2, -orthant / 4}},
      {"share",
       first("param p = 0.9; y = exponential(1); report q = quantile(y, p); report t = shortfall(y, p)"),
       {10, 10}},
      {"moments",
       second("param a = 1; x = normal(a, a); report s = sd(x); report r = mean(x) * a / mean(x^2) * a\n"
              "report c = correlation(x, x + normal(0, 1))"),
       {1, 0, 0.5, 0, std::pow(2, -1.5), -3 * std::pow(2, -2.5)}},
      {"posterior",
       second("param m = 1; x = normal(m, 1); log_weight(-(x - 3)^2 / 2); out mean = x"),
       {0.5, 0, 1, -0.5}},
      {"counts", second("param m = 3; poisson(m)^2"), {7, 2}},
      {"at_its_end", first("param p = 0; bernoulli(p) * normal(3, 1)"), {3}},
      {"renewals",
       first("param t = 1; s = 0; k = 0; while s < t limit 30 { s += exponential(1); k += 1 }; k"),
       {1}},
      {"shapes",
       first("param k = 3; out g = gamma_dist(k, 1)^2; out b = beta_dist(k, 2); out l = lgamma(k + "
             "uniform(0, 1))"),
       {7, 0.08, std::log(3)}},
      {"faint_jump", first("param a = 0; normal(a, 100) + (normal(a, 0.01) > 0)"), {1 + density(0) / 0.01}},
      {"bisection",
       second("param a = 2; low = 0; high = 4\n"
              "for i in 1:50 { x = (low + high) / 2; if x^2 > a { high = x } else { low = x } }; low * "
              "exponential(1)"),
       {0.5 / std::sqrt(2), -0.25 * std::pow(2, -1.5)}},
  };
}

Studied studied(const std::string& name) {
  const std::vector<Studied> all = studied_models();
  return *std::ranges::find(all, name, &Studied::name);
}

}  // namespace mcpi::test
