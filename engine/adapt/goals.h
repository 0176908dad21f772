// What a model's reply depends on, which is what adaptation must serve.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "model/model.h"

namespace mcpi::adapt {

struct Goal {
  enum class Kind : std::uint8_t {
    kIntegral,  // The plain mean of a result.
    kEvidence,  // The mean of the model's own weight.
    kBody,      // Statistics of a result's distribution.
    kTail,      // A far quantile of it.
  };

  Kind kind = Kind::kIntegral;
  int column = 0;
  double beyond = 0;  // The share in the tail.
  double side = 1;    // -1 for a lower tail.
};

struct Goals {
  explicit Goals(const model::Program& program);

  std::vector<Goal> all;
  std::vector<int> results;  // The program's, by column.
  int log_weight = -1;       // The column of the model's own.
};

// The rows of one stage, as model::watch_variables gives them for the goals' results and their margins.
class Sample {
 public:
  Sample(std::vector<double> rows, int row_size, const Goals& goals)
      : rows_(std::move(rows)),
        row_size_(row_size),
        columns_(goals.results.size()),
        own_log_weight_(goals.log_weight) {}

  std::size_t size() const { return rows_.size() / row_size_; }
  double value(std::size_t i, int column) const { return row(i)[column]; }
  double margin(std::size_t i, int column) const { return row(i)[columns_ + column]; }
  double log_weight(std::size_t i) const { return row(i)[2 * columns_]; }  // Of the change of variables.
  double own_log_weight(std::size_t i) const { return own_log_weight_ < 0 ? 0 : value(i, own_log_weight_); }
  double blur(std::size_t i) const { return row(i)[2 * columns_ + 1]; }
  std::span<const double> point(std::size_t i) const { return row(i).subspan(2 * columns_ + 2); }

  Sample without_rows() const { return {*this, {}}; }

  // A like sample of one point of the unchanged model, from its results and their margins.
  Sample of_one(std::vector<double> row, std::span<const double> point) const {
    row.resize(row_size_ - point.size());
    row.insert(row.end(), point.begin(), point.end());
    return {*this, std::move(row)};
  }

  // Takes in a sample of another stage.
  void append(const Sample& other, std::size_t i) {
    std::ranges::copy(other.row(i), std::back_inserter(rows_));
  }

  // Whether a run would go on past this sample.
  bool is_sound(std::size_t i) const;

 private:
  Sample(const Sample& like, std::vector<double> rows)
      : rows_(std::move(rows)),
        row_size_(like.row_size_),
        columns_(like.columns_),
        own_log_weight_(like.own_log_weight_) {}

  std::span<const double> row(std::size_t i) const {
    return std::span(rows_).subspan(i * row_size_, row_size_);
  }

  std::vector<double> rows_;
  std::size_t row_size_;
  std::size_t columns_;
  int own_log_weight_;
};

// The value at which a goal's tail starts, times its side. The weights go by sample.
double start_of_tail(const Goal& goal, const Sample& sample, std::span<const double> weights);

}  // namespace mcpi::adapt
