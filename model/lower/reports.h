// Turns the expression of a `report` into one Report, or into one for each cell of its table.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/lower/expressions.h"

namespace mcpi::model {

class Formulas {
 public:
  Formulas(Workspace& workspace, Scope& scope, const Expression& expression,
           Statistics::FindSubject find_subject, int next_histogram);

  std::optional<Shape> shape() const { return shape_; }
  const std::optional<Histogram>& histogram() const { return histogram_; }

  // It holds only the code and the statistics that the cell needs, since each pair of them costs a sample
  // work.
  Report report(std::string name, int cell) const;

 private:
  std::set<int> needed_for(int cell) const;

  Workspace& workspace_;
  int where_;
  std::optional<Shape> shape_;
  std::vector<Register> cells_;
  std::optional<Histogram> histogram_;
  std::vector<Input> inputs_;
  std::vector<Instruction> code_;
  std::vector<int> sources_;  // By register: its place in `inputs_` and `code_`, as if they were one list.
};

}  // namespace mcpi::model
