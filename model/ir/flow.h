// Which registers affect which. Each question that the checker asks of finished code is one of reachability.
#pragma once

#include <utility>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

// Where tables are nodes too, they come after the registers.
inline int table_node(const Program& program, int table) {
  return static_cast<int>(program.registers.size()) + table;
}

inline int result_node(const Program& program, const Result& result) {
  return result.table < 0 ? result.value : table_node(program, result.table);
}

class Flow {
 public:
  explicit Flow(std::size_t nodes) : edges_(nodes) {}

  // These ignore kNoRegister.
  void start_at(int node) {
    if (node != kNoRegister) starts_.push_back(node);
  }
  void link(int from, int to) {
    if (from != kNoRegister && to != kNoRegister) edges_[from].push_back(to);
  }

  void link_operands_to(const Instruction& step, int node) {
    for (const Register operand : {step.a, step.b, step.c}) link(operand, node);
  }
  void link_to_operands(int node, const Instruction& step) {
    for (const Register operand : {step.a, step.b, step.c}) link(node, operand);
  }

  std::vector<bool> reached() const {
    std::vector<bool> seen(edges_.size());
    std::vector<int> waiting = starts_;
    while (!waiting.empty()) {
      const int node = waiting.back();
      waiting.pop_back();
      if (seen[node]) continue;
      seen[node] = true;
      waiting.insert(waiting.end(), edges_[node].begin(), edges_[node].end());
    }
    return seen;
  }

 private:
  std::vector<std::vector<int>> edges_;
  std::vector<int> starts_;
};

}  // namespace mcpi::model
