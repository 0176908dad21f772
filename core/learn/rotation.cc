#include "core/learn/rotation.h"

#include <Eigen/Core>
#include <Eigen/QR>
#include <cmath>

namespace mcpi::learn {

// A QR factorisation of the directions by Givens rotations, which takes in their rows from the last.
Rotation Directions::rotation(int count) const {
  const Eigen::Map<const Eigen::MatrixXd> all(vectors.data(), dimension, count);
  Rotation found{count, std::vector<double>(static_cast<std::size_t>(dimension) * count)};
  Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(count, count);
  for (int j = dimension - 1; j >= 0; --j) {
    Eigen::RowVectorXd row = all.row(j);
    for (int i = 0; i < count; ++i) {
      const double angle = found.angles[j * count + i] = std::atan2(row[i], triangle(i, i));
      const Eigen::RowVectorXd kept = triangle.row(i);
      triangle.row(i) = std::cos(angle) * kept + std::sin(angle) * row;
      row = std::cos(angle) * row - std::sin(angle) * kept;
    }
  }
  return found;
}

// By orthogonal iteration, as only a few of perhaps thousands are wanted.
Directions leading_directions(std::span<const double> gradients, int dimension, int count) {
  constexpr int kIterations = 12;
  const Eigen::Map<const Eigen::MatrixXd> all(gradients.data(), dimension, std::ssize(gradients) / dimension);
  const auto mixed = [](Eigen::Index point, Eigen::Index direction) {
    return std::cos(static_cast<double>((point + 1) * (point + 1) * direction));
  };
  Eigen::MatrixXd along = Eigen::MatrixXd::NullaryExpr(all.cols(), count, mixed);
  Eigen::MatrixXd basis;
  for (int i = 0; i < kIterations; ++i) {
    basis = (all * along).householderQr().householderQ() * Eigen::MatrixXd::Identity(dimension, count);
    along = all.transpose() * basis;
  }
  const Eigen::VectorXd shares = along.colwise().squaredNorm() / all.squaredNorm();
  return {dimension, {basis.data(), basis.data() + basis.size()}, {shares.begin(), shares.end()}};
}

}  // namespace mcpi::learn
