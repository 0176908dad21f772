// The distribution of d = log((A / a) / (B / b)), where A and B are gamma variables of shapes a and b. That
// is twice Fisher's z.
//
// The gamma, beta and t distributions are functions of d, and the binomials' sums are its tails, so this one
// incomplete beta function serves them all. On this scale nothing underflows, a narrow peak keeps its digits,
// and the density is log-concave whatever the shapes.
#pragma once

#include "core/distributions/special.h"

namespace mcpi {

class LogRatio {
 public:
  // The distribution near one d.
  struct Local {
    double log_density;
    double slope;  // Of log_density.
    double bend;   // How fast the slope falls.
    double tail;   // Over the density. It is the one above d if `upper`, and otherwise the one below.
    bool upper;

    MCPI_PORTABLE Tails tails() const {
      const double near = numeric::smaller(numeric::exp(log_density) * tail, 1.0);
      return upper ? Tails{1 - near, near} : Tails{near, 1 - near};
    }
  };

  // The shapes are above 0, and may be infinite: past kMost, A / a is 1 to rounding.
  MCPI_PORTABLE_LONG LogRatio(double a, double b)
      : a_(numeric::clamp(a, kLeast, kMost)),
        b_(numeric::clamp(b, kLeast, kMost)),
        p_(a_ / (a_ + b_)),
        q_(b_ / (a_ + b_)),
        sharpness_(a_ * q_),
        log_peak_(numeric::log(sharpness_) / 2 - kLogRootTwoPi - stirling_error(a_, b_)) {
    if (sharpness_ >= kExpandFrom) expand();
  }

  MCPI_PORTABLE double a() const { return a_; }
  MCPI_PORTABLE double b() const { return b_; }
  MCPI_PORTABLE double sharpness() const { return sharpness_; }  // The bend at the peak, which is at 0.
  MCPI_PORTABLE double log_peak() const { return log_peak_; }

  // For a finite d.
  MCPI_PORTABLE_LONG Local at(double d) const {
    // The beta variable A / (A + B) is x = p (1 + q w), and the rest of 1 is y = q (1 - p w).
    const double size = numeric::fabs(d);
    const double fall = size < 0.5 ? numeric::expm1(-size) : numeric::exp(-size) - 1;
    const double power = size < 0.5 ? 1 + fall : numeric::exp(-size);
    const double left = d < 0 ? p_ * power : p_;
    const double right = d < 0 ? q_ : q_ * power;
    const double x = left / (left + right);
    const double y = right / (left + right);
    const double w = (d < 0 ? fall : -fall) / (left + right);
    const double log_sum = numeric::log(left + right);
    const double drop = a_ * excess_over_log(q_ * w, numeric::smaller(d, 0.0) - log_sum) +
                        b_ * excess_over_log(-p_ * w, numeric::smaller(-d, 0.0) - log_sum);

    Local local = {log_peak_ - drop, -sharpness_ * w, (a_ + b_) * x * y, 0, d > 0};
    if (sharpness_ >= kExpandFrom && 2 * drop < kExpandWithin * kExpandWithin * sharpness_) {
      local.tail = tail_by_expansion(numeric::sqrt(2 * drop), local.upper);
    } else {
      local.upper = x * (b_ + 2) > y * (a_ + 2);
      local.tail = local.upper ? tail_by_fraction(b_, a_, y, x, -local.slope)
                               : tail_by_fraction(a_, b_, x, y, local.slope);
    }
    return local;
  }

 private:
  static constexpr double kLeast = 1e-200;
  static constexpr double kMost = 1e40;

  // The fraction is slow near a sharp peak, and only there. With these, it ends within 60 steps, and the
  // expansion's relative error is under 1e-14.
  static constexpr double kExpandFrom = 30;
  static constexpr double kExpandWithin = 0.5;
  static constexpr int kTerms = 16;
  static constexpr int kMostSteps = 100;

  // The lower tail over the density, by the continued fraction of DiDonato and Morris (Algorithm 708, ACM
  // TOMS 1992). It takes the slope a y - b x from the caller, and so keeps its digits when a shape is huge.
  MCPI_PORTABLE static double tail_by_fraction(double a, double b, double x, double y, double slope) {
    double inverse = 1 / (a + 1);
    double sum = a * (slope + 1) * inverse;
    double term = -1;
    double quotient = 1;
    for (int step = 1; step <= kMostSteps; ++step) {
      const double n = step;
      const double shared = n * (b - n) * x * inverse;
      const double numerator = (a + (n - 1)) * inverse * (a + b + (n - 1)) * x * shared;
      inverse = 1 / (a + 2 * n + 1);
      const double denominator = n + shared + (a + n) * inverse * (slope + 1 + n * (1 + y));
      const double carried = numerator * quotient;
      quotient = 1 / (step == 1 ? denominator : denominator + carried);
      term *= -carried * quotient;
      sum += term;
      if (numeric::fabs(term) <= 0x1p-52 * sum) break;
    }
    return 1 / sum;
  }

  // Temme's uniform expansion (Special Functions, 1996, 11.3.3). In the variable s for which the log density
  // drops by sharpness * s^2 / 2, the density is a normal one times s / w. The series of w follows from
  // w w' = s (1 + q w) (1 - p w), and integrating by parts leaves a normal tail and a polynomial in s.
  MCPI_PORTABLE void expand() {
    double w[kTerms + 1] = {1};        // w / s
    double square[kTerms + 1] = {1};   // Its square,
    double inverse[kTerms + 1] = {1};  // and its inverse.
    for (int n = 1; n <= kTerms; ++n) {
      square[n] = ((q_ - p_) * w[n - 1] - (n > 1 ? p_ * q_ * square[n - 2] : 0)) * (2.0 / (n + 2));
      double within_square = 0;
      double within_one = 0;
      for (int i = 1; i < n; ++i) {
        within_square += w[i] * w[n - i];
        within_one += w[i] * inverse[n - i];
      }
      w[n] = (square[n] - within_square) / 2;
      inverse[n] = -w[n] - within_one;
    }
    const double variance = 1 / sharpness_;
    double* const terms = correction_.coefficient;
    for (int n = kTerms - 1; n >= 0; --n) {
      terms[n] = (inverse[n + 1] + (n + 2 < kTerms ? (n + 2) * terms[n + 2] : 0)) * variance;
    }
  }

  // At z >= 0 of that normal distribution's deviations from the peak.
  MCPI_PORTABLE double tail_by_expansion(double z, bool upper) const {
    const double normal = mills_ratio(z) * numeric::exp(-log_peak_) / kRootTwoPi;
    const double s = z / numeric::sqrt(sharpness_);
    return upper ? normal + correction_(s) : normal - correction_(-s);
  }

  double a_;
  double b_;
  double p_;
  double q_;
  double sharpness_;
  double log_peak_;
  Polynomial<double, kTerms> correction_ = {};
};

}  // namespace mcpi
