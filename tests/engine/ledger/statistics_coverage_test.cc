// How often each statistic's 95% interval covers the truth, on distributions of every shape.
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/pareto.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/quadrature/exp_sinh.hpp>
#include <cmath>
#include <map>

#include "tests/support/jobs.h"
#include "tests/support/models.h"

namespace mcpi {
namespace {

constexpr const char* kEveryStatistic = R"(
z = y + normal(0, 1)
report mean = mean(y)
report sd = sd(y)
report variance = variance(y)
report covariance = covariance(y, z)
report correlation = correlation(y, z)
report median = median(y)
report quantile = quantile(y, [0.05, 0.99])
report shortfall = shortfall(y, 0.95)
report range = quantile(y, 0.99) - median(y)
report histogram = histogram(y, 3, -0.5, 5.5)
)";

struct Shaped {
  std::string name;
  std::string text;            // It sets y.
  std::vector<double> truths;  // NaN for one that does not exist.
};

struct Law {
  double mean;
  double variance;
  std::function<double(double)> quantile;
  std::function<double(double)> share_up_to;
  std::function<double(double)> mean_excess;
};

Shaped shaped(std::string name, std::string text, const Law& law) {
  const double v = law.variance;
  const double tail = law.quantile(0.95);
  const auto bin = [&](double low) { return law.share_up_to(low + 2) - law.share_up_to(low); };
  return {std::move(name),
          std::move(text),
          {law.mean, std::sqrt(v), v, v, std::sqrt(v / (v + 1)), law.quantile(0.5), law.quantile(0.05),
           law.quantile(0.99), tail + law.mean_excess(tail) / 0.05, law.quantile(0.99) - law.quantile(0.5),
           bin(-0.5), bin(1.5), bin(3.5)}};
}

template <class Distribution>
Law continuous(Distribution of, double variance) {
  const auto above = [of](double t) { return t <= support(of).first ? 1 : cdf(complement(of, t)); };
  return {mean(of), variance, [of](double p) { return quantile(of, p); },
          [above](double t) { return 1 - above(t); },
          [above](double from) {
            return boost::math::quadrature::exp_sinh<double>().integrate(above, from, HUGE_VAL);
          }};
}

Law binomial_law(double trials, double chance) {
  const boost::math::binomial of(trials, chance);
  const auto up_to = [=](double t) { return t < 0 ? 0 : cdf(of, std::min(std::floor(t), trials)); };
  const auto least = [=](double p) {
    double k = 0;
    while (up_to(k) < p) ++k;
    return k;
  };
  const auto excess = [=](double from) {
    double sum = 0;
    for (int k = static_cast<int>(from); k < trials; ++k) sum += 1 - up_to(k);
    return sum;
  };
  return {mean(of), variance(of), least, up_to, excess};
}

std::vector<Shaped> shapes() {
  namespace math = boost::math;
  return {
      shaped("normal", "y = normal(1, 2)", continuous(math::normal(1, 2), 4)),
      shaped("exponential", "y = exponential(1)", continuous(math::exponential(1), 1)),
      shaped("lognormal", "y = exp(normal(0, 1))",
             continuous(math::lognormal(), std::expm1(1) * std::exp(1))),
      shaped("student", "y = student_t(3)", continuous(math::students_t(3), 3)),
      shaped("pareto", "y = pareto(1.5, 1)", continuous(math::pareto(1, 1.5), NAN)),
      shaped("binomial", "y = binomial(40, 0.07)", binomial_law(40, 0.07)),
      shaped("coin", "y = bernoulli(0.49)", binomial_law(1, 0.49)),
      shaped("posterior", "y = normal(0, 3); log_weight(-(y - 2.5)^2 / 4.5)",
             continuous(math::normal(2, std::sqrt(1.8)), 1.8)),
  };
}

struct Score {
  int honest = 0;  // It covered, or warned.
  int warned = 0;
};

std::map<std::string, Score> scores(const Shaped& shape, Request request, int seeds) {
  std::map<std::string, Score> all;
  for (int seed = 1; seed <= seeds; ++seed) {
    request.seed = seed;
    const Summary summary = test::run_inline(request).summary;
    for (u32 i = 0; i < shape.truths.size(); ++i) {
      const Result& result = summary.results.at(i);
      const bool warned = std::ranges::any_of(summary.warnings, [&](const Warning& warning) {
        return warning.result == result.name || warning.code == Warning::Code::kUnevenWeights ||
               std::ranges::count(warning.other_results, i) > 0;
      });
      all[result.name].honest += warned || test::covers(result, shape.truths[i]);
      all[result.name].warned += warned;
    }
  }
  return all;
}

class StatisticCoverage : public testing::TestWithParam<Shaped> {
 protected:
  static Request request(u64 samples, Sampler sampler) {
    return test::model_request(GetParam().text + kEveryStatistic, samples, sampler);
  }
};

TEST_P(StatisticCoverage, OverAllStatistics) {
  constexpr int kSeeds = 60;
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    const auto all = scores(GetParam(), request(1 << 14, sampler), kSeeds);
    double honest = 0;
    for (const auto& [name, score] : all) {
      honest += score.honest;
      EXPECT_GE(score.honest, 0.85 * kSeeds) << name << " with " << info(sampler).name;
    }
    EXPECT_GE(honest / kSeeds / static_cast<double>(all.size()), 0.93) << info(sampler).name;
    EXPECT_EQ(all.at("median").warned, 0);
  }
}

TEST_P(StatisticCoverage, DISABLED_InFull) {
  constexpr int kSeeds = 1000;
  for (const Sampler sampler : {Sampler::kPhilox, Sampler::kSobol}) {
    for (const u64 samples : {1 << 10, 1 << 14, 1 << 19}) {
      std::string line;
      for (const auto& [name, score] : scores(GetParam(), request(samples, sampler), kSeeds)) {
        line += fmt::format(" {} {}/{}", name, score.honest, score.warned);
        EXPECT_GE(score.honest, 0.93 * kSeeds) << name << " with " << samples << " of " << info(sampler).name;
      }
      fmt::print("{} {} {}, honest/warned:{}\n", GetParam().name, info(sampler).name, samples, line);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Model, StatisticCoverage, testing::ValuesIn(shapes()),
                         [](const auto& shape) { return shape.param.name; });

}  // namespace
}  // namespace mcpi
