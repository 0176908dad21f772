// The columns that derivatives' reports take the means of, and the method by which each is found.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/ir/dependence.h"

namespace mcpi::model {

// One of a program's results, or a derivative of it.
struct Column {
  int result = 0;
  std::vector<int> along;   // The params in which it is differentiated along the sample's path,
  std::vector<int> across;  // and then those in which differences of that are taken.
  bool is_coarse = false;   // Whether those have twice the steps.

  auto operator<=>(const Column&) const = default;
};

class Columns {
 public:
  Columns() = default;

  // `dependences` go by result. The first `kept` results stay in the program, and the wanted columns follow.
  Columns(std::vector<Dependence> dependences, int kept)
      : dependences_(std::move(dependences)), kept_(kept) {}

  // In at most two params. Nothing if it is 0.
  std::optional<Column> derivative(int result, std::vector<int> params, bool is_coarse) const;

  // Whether differentiating has given it jumps of its own, from one sample to the next.
  bool may_jump(const Column& column) const;
  bool has_stairs(const Column& column) const;

  // Its index among the results, once it is wanted.
  int place_of(const Column& column);
  int place_of_zero() { return place_of({kZero}); }

  int kept() const { return kept_; }
  const std::vector<Column>& wanted() const { return wanted_; }

  static constexpr int kZero = -1;  // For a column's result.

 private:
  std::vector<Dependence> dependences_;
  int kept_ = 0;
  std::vector<Column> wanted_;
  std::map<Column, int> places_;
};

}  // namespace mcpi::model
