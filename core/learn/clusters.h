// Normal distributions that together fit weighted points, by expectation and maximisation.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace mcpi::learn {

struct Cluster {
  double share = 0;
  double count = 0;  // How many points of equal weight it rests on.
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;  // Or if they are not correlated, a column of variances.
};

// A point is a column.
Cluster cluster_of(const Eigen::MatrixXd& points, const Eigen::VectorXd& weights, bool correlated);

// As many as Schwarz's criterion supports, up to `most`. The weights add up to 1.
std::vector<Cluster> find_clusters(const Eigen::MatrixXd& points, const Eigen::VectorXd& weights,
                                   bool correlated, int most);

}  // namespace mcpi::learn
