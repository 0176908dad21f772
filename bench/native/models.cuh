// Some of examples/, with their params built in. Each is one sample, which takes its kDraws draws in turn.
#pragma once

namespace mcpi::bench {

constexpr double kDiscount = 0.951229424500714;  // exp(-0.05)

template <class Real>
struct Asian {
  static constexpr int kDraws = 64, kUnroll = 1;
  Real log_return = 0, total = 0;

  __device__ void take(int, Real z) {
    log_return += Real(0.03 / 64) + Real(0.2 / 8) * z;
    total += exp(log_return);
  }
  __device__ Real value() const { return Real(kDiscount) * fmax(total * Real(100.0 / 64) - 100, Real(0)); }
};

template <class Real>
struct Keister {
  static constexpr int kDraws = 9, kUnroll = 1;
  Real squares = 0;

  __device__ void take(int, Real z) { squares += z * z; }
  __device__ Real value() const { return Real(172.65311851642358) * cos(sqrt(squares / 2)); }  // pi^4.5
};

template <class Real>
struct Poisson {
  static constexpr int kDraws = 100, kUnroll = 1;
  static constexpr double kMean = 50;
  unsigned total = 0;

  __device__ void take(int, unsigned count) { total += count; }
  __device__ Real value() const { return Real(total) * Real(1 / (kDraws * kMean)); }
};

template <class Real>
struct ProductPeak {
  static constexpr int kDraws = 5, kUnroll = kDraws;
  Real product = 1;

  __device__ void take(int j, Real x) {
    const double a = 1 + 0.5 * j;
    const Real offset = x - Real(0.3 + 0.1 * j);
    product *= Real(1 / (a * a)) + offset * offset;
  }
  __device__ Real value() const { return 1 / product; }
};

struct Heston {
  static constexpr int kDays = 252, kDraws = 2 * kDays, kUnroll = 2;
  double log_return = 0, highest = 0, variance = 0.04, price_shock = 0;

  __device__ void take(int j, double z) {
    constexpr double kDt = 1.0 / kDays, kRate = 0.05, kKappa = 2, kTheta = 0.04, kXi = 0.3, kRho = -0.7;
    if (j % 2 == 0) {
      price_shock = z;
      return;
    }
    const double v = fmax(variance, 0.0);
    const double spread = sqrt(v * kDt);
    log_return += (kRate - v / 2) * kDt + spread * price_shock;
    variance += kKappa * kDt * (kTheta - v) + kXi * spread * (kRho * price_shock + sqrt(1 - kRho * kRho) * z);
    highest = fmax(highest, log_return);
  }
  __device__ double value() const {
    return highest < log(1.3) ? kDiscount * fmax(100 * exp(log_return) - 100, 0.0) : 0;
  }
};

struct Basket {
  static constexpr int kDraws = 5, kUnroll = kDraws;
  double shocks[kDraws] = {}, total = 0;

  __device__ void take(int i, double z) {
    constexpr double kVolatility[kDraws] = {0.2, 0.25, 0.3, 0.15, 0.35};
    constexpr double kFactor[kDraws][kDraws] = {
        // Cholesky's, of the example's correlations.
        {1},
        {0.5, 0.866025403784439},
        {0.3, 0.288675134594813, 0.90921211313239},
        {0.2, 0.23094010767585, 0.410611922059789, 0.859106812991861},
        {0.1, 0.173205080756888, 0.241967739785233, 0.280110875215004, 0.90718769308755}};
    shocks[i] = z;
    double exponent = 0.05 - kVolatility[i] * kVolatility[i] / 2;
#pragma unroll
    for (int j = 0; j < kDraws; ++j) {
      if (j <= i) exponent += kVolatility[i] * kFactor[i][j] * shocks[j];
    }
    total += exp(exponent);
  }
  __device__ double value() const { return kDiscount * fmax(total * (100.0 / kDraws) - 100, 0.0); }
};

}  // namespace mcpi::bench
