#include "core/learn/clusters.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/moments/value_range.h"

namespace mcpi::learn {
namespace {

using Eigen::ArrayXd, Eigen::ArrayXXd, Eigen::MatrixXd, Eigen::VectorXd;

// Of each point, up to a constant.
ArrayXd log_densities(const Cluster& cluster, const MatrixXd& points, bool correlated) {
  MatrixXd scores = points.colwise() - cluster.mean;
  ArrayXd scales;
  if (correlated) {
    const Eigen::LLT<MatrixXd> factor(cluster.covariance);
    factor.matrixL().solveInPlace(scores);
    scales = factor.matrixLLT().diagonal();
  } else {
    scales = cluster.covariance.col(0).array().sqrt();
    scores.array().colwise() /= scales;
  }
  return std::log(cluster.share) - scales.log().sum() - scores.colwise().squaredNorm().array() / 2;
}

// As in k-means++, each seed is drawn in proportion to its squared distance from those before it. Gives each
// point wholly to its nearest.
ArrayXXd first_memberships(const MatrixXd& points, const VectorXd& weights, int count) {
  const MatrixXd scores = (points.colwise() - points * weights);
  ArrayXd nearest = scores.colwise().squaredNorm();
  ArrayXXd memberships = ArrayXXd::Zero(points.cols(), count);
  for (int k = 0; k < count; ++k) {
    const ArrayXd chances = nearest * weights.array();
    double left = chances.sum() * std::fmod((k + count) * std::numbers::phi, 1);
    Eigen::Index seed = 0;
    while (seed + 1 < chances.size() && (left -= chances[seed]) > 0) ++seed;
    const ArrayXd distances = (scores.colwise() - scores.col(seed)).colwise().squaredNorm();
    for (Eigen::Index i = 0; i < points.cols(); ++i) {
      if (k > 0 && distances[i] >= nearest[i]) continue;
      nearest[i] = distances[i];
      memberships.row(i).setZero();
      memberships(i, k) = 1;
    }
  }
  return memberships;
}

struct Fit {
  std::vector<Cluster> clusters;
  double log_likelihood = -kInfinity;  // Of an average point.
};

// It fails where a cluster has too few points for its covariance.
Fit fit_clusters(const MatrixXd& points, const VectorXd& weights, bool correlated, int count) {
  constexpr int kMostIterations = 12;
  constexpr double kSettled = 0.003;
  const double least_count = 8 + (correlated ? 2 * static_cast<double>(points.rows()) : 0);
  ArrayXXd memberships = first_memberships(points, weights, count);
  Fit fit{std::vector<Cluster>(count)};
  for (int i = 0; i < kMostIterations; ++i) {
    for (int k = 0; k < count; ++k) {
      fit.clusters[k] = cluster_of(points, memberships.col(k) * weights.array(), correlated);
      if (count > 1 && !(fit.clusters[k].count >= least_count)) return {};
      memberships.col(k) = log_densities(fit.clusters[k], points, correlated);
    }
    const ArrayXd largest = memberships.rowwise().maxCoeff();
    memberships = (memberships.colwise() - largest).max(-50).exp();
    const ArrayXd totals = memberships.rowwise().sum();
    memberships.colwise() /= totals;
    const double before =
        std::exchange(fit.log_likelihood, (weights.array() * (largest + totals.log())).sum());
    if (count == 1 || fit.log_likelihood < before + kSettled) break;
  }
  return fit;
}

}  // namespace

Cluster cluster_of(const MatrixXd& points, const VectorXd& weights, bool correlated) {
  constexpr double kLeastVariance = 1e-24;
  const double share = weights.sum();
  Cluster cluster{share, share * share / weights.squaredNorm(), points * weights / share};
  const MatrixXd spread = (points.colwise() - cluster.mean) * (weights / share).cwiseSqrt().asDiagonal();
  const VectorXd variances = spread.rowwise().squaredNorm().array() + kLeastVariance;
  if (!correlated) {
    cluster.covariance = variances;
    return cluster;
  }
  // A few points span too few directions, so they lean toward no correlation.
  const double doubt = 1e-9 + std::exp(-cluster.count / static_cast<double>(points.rows()));
  cluster.covariance = (1 - doubt) * spread * spread.transpose();
  cluster.covariance.diagonal() = variances;
  return cluster;
}

std::vector<Cluster> find_clusters(const MatrixXd& points, const VectorXd& weights, bool correlated,
                                   int most) {
  constexpr int kPatience = 2;
  const auto dimension = static_cast<double>(points.rows());
  const double count = 1 / weights.squaredNorm();
  const double parameters = 1 + dimension + (correlated ? dimension * (dimension + 1) / 2 : dimension);
  const auto merit = [&](const Fit& fit) {
    return count * fit.log_likelihood -
           static_cast<double>(fit.clusters.size()) * parameters * std::log(count) / 2;
  };
  Fit best = fit_clusters(points, weights, correlated, 1);
  for (int k = 2; k <= most && k <= std::ssize(best.clusters) + kPatience; ++k) {
    Fit next = fit_clusters(points, weights, correlated, k);
    if (merit(next) > merit(best)) best = std::move(next);
  }
  return best.clusters;
}

}  // namespace mcpi::learn
