// Formulas in the means of a program's columns, which can be differentiated and written as reports.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "model/derive/chain_rule.h"
#include "model/derive/columns.h"
#include "model/ir/symbol.h"

namespace mcpi::model {

// They are kept as a trace of their own, whose numbers mean nothing.
class MeanFormulas {
 public:
  using Rule = std::function<Symbol(int param)>;

  // The columns must outlive it.
  MeanFormulas(Columns& columns, bool is_coarse);
  MeanFormulas(const MeanFormulas&) = delete;
  MeanFormulas& operator=(const MeanFormulas&) = delete;

  bool is_coarse() const { return is_coarse_; }

  Symbol mean(int result) { return mean(result, {}); }
  Symbol value(int position);                               // One that no param moves.
  Symbol statistic(const Statistic& statistic, Rule rule);  // One that is no formula in means.
  Symbol apply(const Instruction& step, const Operands& operands);

  Symbol derivative(Symbol formula, int param);

  struct Written {
    Report report;  // With no name.
    std::vector<Column> columns;
  };
  Written write(Symbol formula);

 private:
  struct Leaf {
    std::optional<Column> column;
    std::optional<Statistic> statistic;
    int position = 0;  // If it is neither.
    Rule rule;
  };

  Symbol mean(int result, std::vector<int> params);
  Symbol add(Leaf leaf);
  std::vector<int> nodes_under(Value root);

  Columns& columns_;
  bool is_coarse_;
  Workspace workspace_;
  Builder builder_;
  TracedTangents tangents_;
  std::map<int, Leaf> leaves_;  // By node.
  std::map<Column, Symbol> means_;
  std::map<Statistic, Symbol> statistics_;
};

}  // namespace mcpi::model
