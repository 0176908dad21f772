#include "engine/ledger/influence.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace mcpi {

OfMeans& OfMeans::follow(const OfMeans& other, double factor) {
  for (const auto& [result, slope] : other.slopes) {
    auto own = std::ranges::find(slopes, result, &std::pair<int, double>::first);
    if (own == slopes.end()) own = slopes.emplace(own, result, 0);
    if (slope != 0) own->second += factor * slope;
  }
  return *this;
}

OfMeans operator+(const OfMeans& a, const OfMeans& b) {
  return OfMeans{a.value + b.value}.follow(a, 1).follow(b, 1);
}

OfMeans operator-(const OfMeans& a, const OfMeans& b) {
  return OfMeans{a.value - b.value}.follow(a, 1).follow(b, -1);
}

OfMeans operator*(const OfMeans& a, const OfMeans& b) {
  return OfMeans{a.value * b.value}.follow(a, b.value).follow(b, a.value);
}

OfMeans operator/(const OfMeans& a, const OfMeans& b) {
  const double quotient = a.value / b.value;
  return OfMeans{quotient}.follow(a, 1 / b.value).follow(b, -quotient / b.value);
}

OfMeans square_root(const OfMeans& a) {
  const double root = std::sqrt(a.value);
  return OfMeans{root}.follow(a, 0.5 / root);
}

void Influence::warn(Warning::Code code, std::string message, std::string option) {
  warnings.push_back({code, "", std::move(message), std::move(option)});
}

void Influence::doubt(Warning::Code code, std::string message, std::string option) {
  support = Support::kNone;
  warn(code, std::move(message), std::move(option));
}

OfMeans Grounds::weighted_mean(int column) const {
  const int weight = program().gathering.weight;
  if (weight < 0) return plain_mean(column);
  return std::isnormal(plain_mean(weight).value) ? plain_mean(column) / plain_mean(weight) : OfMeans();
}

void Grounds::note_no_spread(int result, Influence& statistic) const {
  statistic.slopes.clear();
  if (program().results[result].constant) {
    statistic.warn(Warning::Code::kNoSpread,
                   fmt::format("'{}' is the same in every sample", name_of(result)));
    return;
  }
  statistic.rest = {-kInfinity, kInfinity};
  statistic.doubt(
      Warning::Code::kNoSpread,
      fmt::format("every sample gave '{}' the same value, so they say nothing of its distribution; if "
                  "it should vary, take more samples",
                  name_of(result)),
      "samples");
}

// The delta method. Slopes may be near 1e177, so terms are scaled by the largest before they are squared.
double Grounds::error_in(const ModelMoments& moments, const OfMeans& function) const {
  std::map<int, double> terms;  // By result.
  double largest = 0;
  for (const auto& [result, slope] : function.slopes) {
    const bool counts = slope != 0 && results[result].result.standard_error != 0;
    terms[result] = counts ? slope * moments.results[result].standard_error() : 0;
    largest = std::max(largest, std::abs(terms[result]));
  }
  if (largest == 0) return 0;

  double variance = 0;
  for (auto& [result, term] : terms) {
    term /= largest;
    variance += term * term;
  }
  for (std::size_t i = 0; i < problem.pairs.size() && terms.size() > 1; ++i) {
    const auto [x, y] = problem.pairs[i];
    if (!terms.contains(x) || !terms.contains(y) || terms[x] == 0 || terms[y] == 0) continue;
    variance +=
        2 * terms[x] * terms[y] * correlation(moments.pairs[i], moments.results[x], moments.results[y]);
  }
  return largest * std::sqrt(std::max(variance, 0.0));
}

}  // namespace mcpi
