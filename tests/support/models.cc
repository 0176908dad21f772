#include "tests/support/models.h"

#include <cmath>
#include <iterator>
#include <map>
#include <sstream>

namespace mcpi::test {
namespace {

#define MCPI_GENZ "over x[5] = 0:1; const a = [1, 1.5, 2, 2.5, 3]; const w = [0.3, 0.4, 0.5, 0.6, 0.7]; "

constexpr Integral kIntegrals[] = {
    {"oscillatory", MCPI_GENZ "cos(2 * pi * w[1] + sum(j in 1:5, a[j] * x[j]))", 0.305179634377816},
    {"corner_peak", MCPI_GENZ "(1 + sum(j in 1:5, a[j] * x[j]))^-6", 1.15617542518127e-4, 1 << 16},
    {"gaussian", MCPI_GENZ "exp(-sum(j in 1:5, a[j]^2 * (x[j] - w[j])^2))", 0.187322741194594},
    {"discontinuous", MCPI_GENZ "if(x[1] <= w[1] and x[2] <= w[2], exp(sum(j in 1:5, a[j] * x[j])), 0)",
     17.4310933753653},
    {"keister_3", "pi^1.5 * cos(sqrt(sum(j in 1:3, normal(0, 1)^2) / 2))", 2.16830910216548},
    {"keister_25", "pi^12.5 * cos(sqrt(sum(j in 1:25, normal(0, 1)^2) / 2))", -1356914.09789792},
    {"distance", "over x[3] = 0:1; sqrt(x[1]^2 + x[2]^2 + x[3]^2)", 0.960591956455053},
    {"call", "exp(-0.05) * max(100 * exp(0.03 + 0.2 * normal(0, 1)) - 100, 0)", 10.4505835721856},
    {"ball", "over x[5] = -1:1; sum(j in 1:5, x[j]^2) <= 1", 5.26378901391432},
};

#undef MCPI_GENZ

const std::string& example_file(const std::string& name) {
  static const std::map<std::string, std::string> kFiles = {
#include "tests/support/examples.inc"
  };
  return kFiles.at("examples/" + name);
}

}  // namespace

std::span<const Integral> known_integrals() { return kIntegrals; }

ModelRequest example(const std::string& name) {
  model::Source source{example_file(name + ".mc")};
  if (name == "posterior") {
    std::istringstream rows(example_file("observations.csv"));
    std::string header;
    rows >> header;
    source.data = {{header, {std::istream_iterator<double>(rows), {}}}};
  }
  return {source};
}

Request model_request(const std::string& text, u64 samples, Sampler sampler, Precision precision) {
  return {.model = ModelRequest{{text}, precision}, .sampler = sampler, .seed = 1, .samples = samples};
}

testing::AssertionResult agrees(const Result& result, double truth, double truth_error) {
  const bool near = std::abs(result.value - truth) <= 5 * std::hypot(result.standard_error, truth_error);
  return testing::AssertionResult(near)
         << fmt::format("{} is {} with a standard error of {}, against {}", result.name, result.value,
                        result.standard_error, truth);
}

ModelMoments total_of(const Tally& tally, const Slice& slice, u32 replicate) {
  EXPECT_EQ(tally.levels.size() % slice.replicates, 0);
  const std::size_t each = tally.levels.size() / slice.replicates;
  ModelMoments total;
  for (std::size_t i = 0; i < each; ++i) total = merge(total, tally.block(replicate * each + i));
  return total;
}

std::string bits_of(const Summary& summary) {
  std::string text = fmt::format("{} samples in {} replicates", summary.samples, summary.replicates);
  for (const Result& result : summary.results) {
    text += fmt::format("\n{} {:a} {:a} {:a} {:a} {:a}", result.name, result.value, result.standard_error,
                        result.lower, result.upper, result.gain.value_or(0));
  }
  return text;
}

}  // namespace mcpi::test
