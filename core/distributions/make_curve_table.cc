#include "core/distributions/make_curve_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "core/distributions/curve_table.h"

namespace mcpi {
namespace {

constexpr int kTerms = kCurveTerms;
constexpr std::size_t kMaxPieces = 16'000;
constexpr double kNegligibleHeight = 1e-290;  // The coefficients of a lower one would underflow.

struct Piece {
  double terms[kTerms];
};

using Heights = std::array<double, kTerms>;

// Chebyshev's points from a piece's inner end to its outer. With both ends among them, the pieces join.
constexpr Heights kNodes = {0, 0.0954915028125263, 0.3454915028125263, 0.6545084971874737, 0.9045084971874737,
                            1};

// The error peaks in the middle. Beside an end where the curve is 0, the relative error does.
constexpr std::array kChecks = {0.5, 0.02};

double height_at(const Curve& curve, double x) {
  const double height = curve.quantile(x > 0 ? Tails{x / 2, 1 - x / 2} : Tails{1 + x / 2, -x / 2});
  return std::abs(height) < kNegligibleHeight ? 0 : height;
}

// Newton's divided differences, multiplied out.
Piece through(Heights heights) {
  for (int order = 1; order < kTerms; ++order) {
    for (int i = kTerms - 1; i >= order; --i) {
      heights[i] = (heights[i] - heights[i - 1]) / (kNodes[i] - kNodes[i - order]);
    }
  }
  for (int node = kTerms - 2; node > 0; --node) {
    for (int i = node; i < kTerms - 1; ++i) heights[i] -= kNodes[node] * heights[i + 1];
  }
  return std::bit_cast<Piece>(heights);
}

bool is_surely_monotone(const Piece& piece) {
  double others = 0;
  for (int i = 2; i < kTerms; ++i) others += i * std::abs(piece.terms[i]);
  return std::abs(piece.terms[1]) > others;
}

// On a piece that spans `width` of x, and over which the curve changes by `rise`.
double allowed_error(const Curve& curve, double height, double rise, double width) {
  const double relative = 1e-10 * std::max(std::abs(height), 0.01 * rise) + 2 * kNegligibleHeight;
  if (!curve.floored) return relative;
  const double rounding = 4e-15 * std::abs(height);
  return std::max(std::min(relative, 0.05 * rise * 0x1p-31 / width), rounding);
}

// From x = inner to inner + span, where the curve has the heights `first` and `last`.
std::optional<Piece> fit_piece(const Curve& curve, double inner, double span, double first, double last) {
  if (curve.floored ? std::floor(first) == std::floor(last) : first == last) return Piece{{first}};

  Heights heights = {first};
  heights.back() = last;
  for (int i = 1; i < kTerms - 1; ++i) heights[i] = height_at(curve, inner + kNodes[i] * span);
  Piece piece = through(heights);
  // Where the curve is flat to rounding, a polynomial would follow the rounding up and down.
  if (!is_surely_monotone(piece)) piece = {{first, last - first}};

  for (const double share : kChecks) {
    const double height = height_at(curve, inner + share * span);
    const bool close = std::abs(polynomial(piece.terms, share) - height) <=
                       allowed_error(curve, height, std::abs(last - first), std::abs(span));
    if (!close) return std::nullopt;
  }
  for (double scale = 1; double& term : piece.terms) {
    term *= scale;
    scale /= span;
  }
  return piece;
}

// The octave from x = outer to twice that, in 2^bits pieces. Empty if that is too few.
std::vector<Piece> fit_octave(const Curve& curve, double outer, int bits) {
  const double width = std::ldexp(outer, -bits);
  std::vector<Piece> pieces;
  double last = height_at(curve, outer);
  for (int i = 1; i <= 1 << bits; ++i) {
    const double inner = outer + i * width;
    const double first = height_at(curve, inner);
    const std::optional<Piece> piece = fit_piece(curve, inner, -width, first, last);
    if (!piece || !std::ranges::all_of(piece->terms, [](double term) { return std::isfinite(term); })) {
      return {};
    }
    pieces.push_back(*piece);
    last = first;
  }
  return pieces;
}

}  // namespace

std::vector<u32> make_curve_table(const Curve& curve) {
  std::vector<u32> words(std::size_t{2} * kCurveOctaves);
  std::size_t count = 0;
  for (const double sign : {1, -1}) {
    int bits = 0;
    for (int exponent = -32; exponent < 0; ++exponent) {
      const double outer = std::ldexp(sign, exponent);
      std::vector<Piece> pieces;
      // Neighbouring octaves need about as many pieces.
      for (bits = std::max(bits - 1, 0); count + (1U << bits) <= kMaxPieces; ++bits) {
        pieces = fit_octave(curve, outer, bits);
        if (!pieces.empty()) break;
      }
      if (pieces.empty()) return {};

      const u32 high = high_word(numeric::to_bits(outer));
      const std::size_t entry = std::size_t{2} * curve_octave(high);
      words[entry] = kExponentShift - bits;
      words[entry + 1] = low_word(count) - (high >> words[entry]);
      for (const Piece& piece : pieces) {
        const auto terms = std::bit_cast<std::array<u32, sizeof(Piece) / sizeof(u32)>>(piece);
        words.insert(words.end(), terms.begin(), terms.end());
      }
      count += pieces.size();
    }
  }
  return words;
}

}  // namespace mcpi
