// Timing, checking and printing, for every benchmark.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

#include "client/client.h"

namespace mcpi::bench {

inline double seconds_for(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Timings {
  std::vector<double> sorted;

  double quantile(double share) const {
    return sorted.at(std::lround(share * static_cast<double>(sorted.size() - 1)));
  }
  double median() const { return quantile(0.5); }
};

inline void check_pi(std::uint64_t hits, std::uint64_t samples) {
  const auto n = static_cast<double>(samples);
  const double value = 4 * static_cast<double>(hits) / n;
  if (std::abs(value - std::numbers::pi) > 6 * 1.65 / std::sqrt(n)) {
    throw std::runtime_error(fmt::format("{} samples gave {} for pi", samples, value));
  }
}

inline v1::EstimateRequest pi_request(const std::string& sampler, std::uint64_t samples) {
  v1::EstimateRequest request;
  request.set_sampler(sampler);
  request.set_seed(42);
  request.set_samples(samples);
  return request;
}

inline bool has_gpu(const client::Client& client) {
  return client.describe().devices(0).kind() == v1::DEVICE_KIND_GPU;
}

inline void print_row(std::string_view what, std::string_view figure) {
  fmt::print("  {:<58} {}\n", what, figure);
  std::fflush(stdout);
}

}  // namespace mcpi::bench
