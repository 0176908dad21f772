// Pi and the example models as plain loops on one core.
#include <Random123/philox.h>

#include <cmath>
#include <numbers>
#include <random>

#include "bench/native/peers.h"

// Compiled for each level of x86-64, so that a bundle runs the one for the processor that it finds.
#ifdef __x86_64__
#define MCPI_FOR_EACH_LEVEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define MCPI_FOR_EACH_LEVEL
#endif

namespace mcpi::bench {
namespace {

using Generator = std::mt19937_64;

bool inside(std::uint64_t x, std::uint64_t y) { return x * x + y * y >= x * x; }

struct PiSample {
  double operator()(Generator& generator) const {
    const std::uint64_t word = generator();
    return 4 * static_cast<int>(inside(word >> 32, word & 0xffffffff));
  }
};

struct AsianSample {
  std::normal_distribution<double> normal{0.03 / 64, 0.2 / 8};

  double operator()(Generator& generator) {
    double log_return = 0;
    double total = 0;
    for (int day = 0; day < 64; ++day) {
      log_return += normal(generator);
      total += std::exp(log_return);
    }
    return std::exp(-0.05) * std::max(total * (100.0 / 64) - 100, 0.0);
  }
};

struct KeisterSample {
  std::normal_distribution<double> normal;

  double operator()(Generator& generator) {
    double squares = 0;
    for (int i = 0; i < 9; ++i) squares += std::pow(normal(generator), 2);
    return std::pow(std::numbers::pi, 4.5) * std::cos(std::sqrt(squares / 2));
  }
};

struct PoissonSample {
  std::poisson_distribution<int> poisson{50};

  double operator()(Generator& generator) {
    int total = 0;
    for (int i = 0; i < 100; ++i) total += poisson(generator);
    return total / 5000.0;
  }
};

struct ProductPeakSample {
  double operator()(Generator& generator) const {
    double product = 1;
    for (int j = 0; j < 5; ++j) {
      const double a = 1 + 0.5 * j;
      const double offset = static_cast<double>(generator() >> 11) * 0x1p-53 - (0.3 + 0.1 * j);
      product *= 1 / (a * a) + offset * offset;
    }
    return 1 / product;
  }
};

template <class Sample>
Answer average(std::uint64_t samples, std::uint64_t seed) {
  Generator generator(seed);
  Sample sample;
  double total = 0;
  for (std::uint64_t i = 0; i < samples; ++i) total += sample(generator);
  return {total / static_cast<double>(samples), samples};
}

MCPI_FOR_EACH_LEVEL std::uint64_t random123_hits(std::uint64_t blocks, std::uint32_t seed) {
  std::uint64_t hits = 0;
  for (std::uint64_t block = 0; block < blocks; ++block) {
    const philox4x32_ctr_t counter = {
        {static_cast<std::uint32_t>(block), static_cast<std::uint32_t>(block >> 32), 0, 0}};
    const philox4x32_ctr_t words = philox4x32(counter, (philox4x32_key_t{{seed, 0}}));
    hits += inside(words[0], words[1]) + inside(words[2], words[3]);
  }
  return hits;
}

Answer random123_pi(std::uint64_t samples, std::uint64_t seed) {
  const std::uint64_t blocks = (samples + 1) / 2;
  const std::uint64_t hits = random123_hits(blocks, static_cast<std::uint32_t>(seed));
  return {2 * static_cast<double>(hits) / static_cast<double>(blocks), 2 * blocks};
}

template <class Sample>
Forms on_standard_library() {
  return {{"std::mt19937_64", [] { return Run(average<Sample>); }}};
}

}  // namespace

Forms plain_loop(std::string_view problem) {
  if (problem == "pi") return on_standard_library<PiSample>();
  if (problem == "asian") return on_standard_library<AsianSample>();
  if (problem == "keister") return on_standard_library<KeisterSample>();
  if (problem == "poisson") return on_standard_library<PoissonSample>();
  if (problem == "product_peak") return on_standard_library<ProductPeakSample>();
  return {};
}

Forms random123_loop() {
  return {{"Philox4x32-10", [] { return Run(random123_pi); }}};
}

}  // namespace mcpi::bench
