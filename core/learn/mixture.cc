#include "core/learn/mixture.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/learn/clusters.h"

namespace mcpi::learn {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;

// In 64ths.
constexpr int kOwnParts = 4;
constexpr int kWideParts = 10;
constexpr int kHaloParts = 6;
constexpr int kFixedComponents = 2;

struct Thinned {
  MatrixXd points;
  VectorXd weights;
};

// Keeps every heavy point, and of the light ones a few that stand for the rest.
Thinned thinned(std::span<const double> points, std::span<const double> weights, int dimension) {
  const double least = std::accumulate(weights.begin(), weights.end(), 0.0) / std::max(1024, 32 * dimension);
  std::vector<Eigen::Index> kept;
  double passed = 0;
  for (Eigen::Index i = 0; i < std::ssize(weights); ++i) {
    passed += std::min(weights[i] / least, 1.0);
    if (passed < 1) continue;
    passed -= 1;
    kept.push_back(i);
  }
  const Eigen::Map<const MatrixXd> all(points.data(), dimension, std::ssize(weights));
  const VectorXd own = Eigen::Map<const VectorXd>(weights.data(), std::ssize(weights))(kept).cwiseMax(least);
  return {all(Eigen::indexing::all, kept), own / own.sum()};
}

// A component a little wider than its target has bounded weights. One that is narrower may have no variance.
double widened(double deviation, int dimension, bool is_event) {
  const double wider = deviation * (1 + 0.4 * std::max(1 - deviation, 0.0) / std::sqrt(dimension));
  return is_event ? std::max(wider, std::min(2.5 * deviation, 0.8)) : wider;
}

// Among many coordinates most matter little, and their noise would add up in the weights.
void drop_noise(Cluster& cluster) {
  const double noise = 2.5 / std::sqrt(cluster.count);
  for (double& mean : cluster.mean) mean = std::abs(mean) < noise ? 0 : mean;
  for (double& variance : cluster.covariance.col(0))
    variance = std::abs(std::log(variance)) < std::sqrt(2) * noise ? 1 : variance;
}

void set_component(Mixture& mixture, int index, Cluster cluster, bool is_event) {
  const Eigen::Index size = mixture.dimension;
  Eigen::Map<VectorXd> means(&mixture.means[index * size], size);
  Eigen::Map<VectorXd> deviations(&mixture.deviations[index * size], size);
  const auto widen = [&](double variance) {
    return widened(std::sqrt(std::max(variance, 1e-24)), mixture.dimension, is_event);
  };
  if (!mixture.correlated) {
    if ((cluster.covariance.array() > 0.1).all()) drop_noise(cluster);
    means = cluster.mean;
    deviations = cluster.covariance.col(0).unaryExpr(widen);
    return;
  }
  const Eigen::SelfAdjointEigenSolver<MatrixXd> axes(cluster.covariance);
  const MatrixXd scaled = axes.eigenvectors() * axes.eigenvalues().unaryExpr(widen).asDiagonal();
  MatrixXd covariance = scaled * scaled.transpose();
  covariance.diagonal() *= 1 + 1e-12;
  const Eigen::LLT<MatrixXd> factor(covariance);
  deviations = factor.matrixLLT().diagonal();
  const MatrixXd identity = MatrixXd::Identity(size, size);
  const MatrixXd slopes = identity - deviations.asDiagonal() * factor.matrixL().solve(identity);
  means = cluster.mean - slopes * cluster.mean;
  Eigen::Map<MatrixXd>(&mixture.slopes[index * size * size], size, size) = slopes.transpose();
}

}  // namespace

Mixture Mixture::searching(int dimension, bool may_correlate) {
  const std::size_t size = dimension <= 16 ? 8 : 4;
  Mixture mixture{.dimension = dimension,
                  .correlated = may_correlate && dimension > 1 && dimension <= 32,
                  .shares = std::vector<double>(size),
                  .means = std::vector<double>(size * dimension),
                  .deviations = std::vector<double>(size * dimension, 1)};
  if (mixture.correlated) mixture.slopes.resize(size * dimension * dimension);
  mixture.shares[0] = mixture.shares[1] = 0.5;
  // It reaches about as many deviations further from the centre in any dimension.
  std::fill_n(&mixture.deviations[dimension], dimension, 1 + 2.5 / std::sqrt(dimension));
  return mixture;
}

double Mixture::weight_at(std::span<const double> point) const {
  double density = 0;
  for (std::size_t c = 0, row = 0; c < shares.size(); ++c) {
    double log_ratio = 0;
    for (int j = 0; j < dimension; ++j, ++row) {
      double mean = means[row];
      if (correlated)
        mean = std::inner_product(point.begin(), point.begin() + j, &slopes[row * dimension], mean);
      log_ratio += (point[j] * point[j] - std::pow((point[j] - mean) / deviations[row], 2)) / 2 -
                   std::log(deviations[row]);
    }
    if (shares[c] > 0) density += shares[c] * std::exp(log_ratio);
  }
  return 1 / density;
}

void Mixture::fit(std::span<const double> points, std::span<const double> weights, bool is_event) {
  const auto [few, their_weights] = thinned(points, weights, dimension);
  const std::vector<Cluster> clusters =
      find_clusters(few, their_weights, correlated, size() - kFixedComponents);
  *this = searching(dimension, correlated);
  regions = static_cast<int>(clusters.size());

  std::vector<int> parts = {kOwnParts, kWideParts};
  const bool has_halo = kFixedComponents + regions < size();
  const int free_parts = 64 - kOwnParts - kWideParts - (has_halo ? kHaloParts : 0);
  double roots = 0;
  for (const Cluster& cluster : clusters) roots += std::sqrt(cluster.share);
  for (const Cluster& cluster : clusters) {
    set_component(*this, static_cast<int>(parts.size()), cluster, is_event);
    parts.push_back(std::max(static_cast<int>(free_parts * std::sqrt(cluster.share) / roots), 1));
  }
  // It covers the tails of a peak, and the ground between peaks.
  if (has_halo) {
    Cluster halo = cluster_of(few, their_weights, correlated);
    halo.covariance *= std::pow(1 + 2.5 / std::sqrt(dimension), 2);
    set_component(*this, static_cast<int>(parts.size()), halo, is_event);
    parts.push_back(kHaloParts);
  }
  *std::ranges::max_element(parts) += 64 - std::accumulate(parts.begin(), parts.end(), 0);
  std::ranges::transform(parts, shares.begin(), [](int each) { return each / 64.0; });
}

}  // namespace mcpi::learn
