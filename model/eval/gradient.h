// How a sample's results move with its normal draws, by one run forward and one backward for each.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "model/model.h"

namespace mcpi::model {

class Tape {
 public:
  // The model must outlive it.
  explicit Tape(const Model& model);

  void run(std::span<const u32> words);

  // Of the last run, by coordinate. It is 0 for one that is not drawn as a normal.
  std::vector<double> gradient(const Result& result) const;

 private:
  static constexpr int kFixed = -1;

  struct Number {
    double value = 0;
    int node = kFixed;
  };

  // The first nodes are the coordinates.
  struct Node {
    std::array<int, 3> sources;
    Slopes slopes;
  };

  Number read(Register id) const { return id == kNoRegister ? Number() : registers_[id]; }
  Number cell(int table, double index) const;
  Number calculate(const Instruction& step);
  void follow(const Instruction& step, std::span<const u32> words);

  const Model& model_;
  std::vector<int> partner_;
  std::vector<Number> registers_;
  std::vector<std::vector<Number>> tables_;
  std::vector<Node> nodes_;
  int coordinate_ = -1;
};

}  // namespace mcpi::model
