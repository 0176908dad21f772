#include "core/distributions/tabulate.h"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <utility>

#include "core/distributions.h"
#include "core/distributions/make_count_table.h"
#include "core/distributions/make_curve_table.h"
#include "core/distributions/poisson_table.h"

namespace mcpi {
namespace {

std::vector<u32> with_header(int kind, double origin, std::vector<u32> body) {
  if (body.empty()) return {};
  const auto header =
      std::bit_cast<std::array<u32, kDrawHeaderWords>>(numeric::Pair{static_cast<double>(kind), origin});
  body.insert(body.begin(), header.begin(), header.end());
  body.resize(4 * divide_up(body.size(), 4));
  return body;
}

std::vector<u32> tabulate_curve(std::function<double(Tails)> quantile) {
  if (std::isnan(quantile({0.5, 0.5}))) return {};
  return with_header(kCurveTable, 0, make_curve_table({std::move(quantile)}));
}

// In proportion to the probabilities of the counts from `first` on.
struct CountWeights {
  double first = 0;
  std::vector<double> weights;
};

// Outward from the mean, as far as they matter. None if that is too far.
CountWeights weigh(Counts counts) {
  constexpr double kNegligible = 1e-20;
  constexpr std::size_t kMostWeights = 40'000;
  const CountRatio ratio = count_ratio(counts);
  const auto growth = [&](double k) { return (ratio.first + k * ratio.change) / (k + 1); };

  double first = std::floor(mean_count(counts));
  std::vector<double> weights = {1};
  const auto goes_on = [&] { return weights.back() > kNegligible && weights.size() < kMostWeights; };
  while (first > 0 && goes_on()) weights.push_back(weights.back() / growth(--first));
  std::ranges::reverse(weights);
  const auto last = [&] { return first + static_cast<double>(weights.size() - 1); };
  while (last() < highest_count(counts) && goes_on()) weights.push_back(weights.back() * growth(last()));
  if (weights.size() == kMostWeights) return {};
  return {first, std::move(weights)};
}

// The distribution function runs smoothly between the counts. This is 1 more than where it has the tails, so
// its floor is their count.
double smooth_count(Counts counts, Tails tails) {
  const auto spare = [&](double k) { return spare_at(count_step(counts, k), tails); };
  const double count = count_quantile(counts, tails);
  const double low = std::max(count - 1, 1e-6 - 1);
  const double at_low = spare(low);
  const double at_count = spare(count);
  const bool bracketed = at_low < 0 && at_count > 0;
  if (!bracketed) return 1 + (at_low < 0 ? count : low);
  std::uintmax_t steps = 50;
  const auto close = [&](double a, double b) { return b - a <= 1e-15 * (count + 1); };
  const auto [from, to] =
      boost::math::tools::toms748_solve(spare, low, count, at_low, at_count, close, steps);
  return 1 + (from + to) / 2;
}

// Of the counts, or if `from_top` of the highest less the counts.
std::vector<u32> tabulate_counts(Counts counts, bool from_top) {
  if (mean_count(counts) > kMaxTrials) return {};
  if (auto [first, weights] = weigh(counts); !weights.empty()) {
    if (from_top) {
      first = highest_count(counts) - (first + static_cast<double>(weights.size() - 1));
      std::ranges::reverse(weights);
    }
    std::vector<u32> listed = make_count_table(0, std::move(weights));
    if (!listed.empty()) return with_header(kCountsTable, first, std::move(listed));
  }
  const auto quantile = [&](Tails tails) {
    return from_top ? -smooth_count(counts, mirrored(tails)) : smooth_count(counts, tails);
  };
  return with_header(kWholeCurveTable, from_top ? highest_count(counts) + 1 : 0,
                     make_curve_table({.quantile = quantile, .floored = true}));
}

}  // namespace

std::vector<u32> blank_draw_table() { return with_header(kBlankTable, 0, blank_poisson_table()); }

std::vector<u32> tabulate_poisson(double mean) {
  return with_header(kCountsTable, 0, make_poisson_table(mean));
}

std::vector<u32> tabulate_gamma(double shape) {
  return tabulate_curve([=](Tails tails) { return gamma_quantile(shape, tails); });
}

std::vector<u32> tabulate_beta(double a, double b) {
  return tabulate_curve([=](Tails tails) { return beta_quantile(a, b, tails); });
}

std::vector<u32> tabulate_student_t(double freedom) {
  return tabulate_curve([=](Tails tails) { return student_t_quantile(freedom, tails); });
}

std::vector<u32> tabulate_truncated_normal(double low, double high) {
  return tabulate_curve([=](Tails tails) { return truncated_normal_from_mode(low, high, tails); });
}

// The rarer outcome is the one to count, since a large count would round the fractions away.
std::vector<u32> tabulate_binomial(double n, double p) {
  if (!are_legal(binomial_counts(n, p))) return {};
  return tabulate_counts(binomial_counts(n, std::min(p, 1 - p)), p > 0.5);
}

std::vector<u32> tabulate_negative_binomial(double successes, double p) {
  const Counts counts = negative_binomial_counts(successes, p);
  return are_legal(counts) ? tabulate_counts(counts, false) : std::vector<u32>();
}

}  // namespace mcpi
