#include "cpu/model/chains.h"

#include <algorithm>
#include <map>
#include <utility>

namespace mcpi::cpu {
namespace {

// A processor hides an instruction's latency by starting on the next vectors, but it looks only so far ahead.
constexpr std::size_t kLongestChain = 24;

bool contains(const std::vector<int>& set, int item) { return std::ranges::find(set, item) != set.end(); }

bool insert(std::vector<int>& set, int item) {
  if (contains(set, item)) return false;
  set.push_back(item);
  return true;
}

class ChainFinder {
 public:
  ChainFinder(const model::Program& program, const RowLayout& layout, ChainLimits limits)
      : code_(program.code), layout_(layout), limits_(limits) {}

  std::vector<Chain> find() && {
    for (int at = 0; at < std::ssize(code_); ++at) {
      if (takes(at)) {
        if (!fits(with(open_, at))) close();
        open_ = with(std::move(open_), at);
      } else if (!may_go_first(code_[at])) {
        close();
      }
    }
    close();
    return std::move(chains_);
  }

 private:
  int row_of(model::Register r) const { return r == model::kNoRegister ? kNoRow : layout_.register_row[r]; }

  // Two rows trade places for nothing, so such a copy is worth taking only from a register of the chain.
  bool takes(int at) const {
    const model::Instruction& step = code_[at];
    if (row_of(step.out) == kNoRow || !limits_.takes(step.op)) return false;
    return layout_.shortcuts[at] != Shortcut::kMove || contains(open_.rows, row_of(step.a));
  }

  Chain with(Chain chain, int at) const {
    const model::Instruction& step = code_[at];
    for (const model::Register r : {step.a, step.b, step.c}) {
      if (r == model::kNoRegister) continue;
      if (row_of(r) == kNoRow) {
        insert(chain.uniforms, r);
      } else if (insert(chain.rows, row_of(r))) {
        chain.loaded.push_back(row_of(r));
      }
    }
    insert(chain.rows, row_of(step.out));
    chain.steps.push_back(at);
    return chain;
  }

  bool fits(const Chain& chain) const {
    return chain.steps.size() <= kLongestChain && chain.rows.size() <= limits_.rows &&
           chain.rows.size() + chain.uniforms.size() <= limits_.rows_and_uniforms;
  }

  // A store may change a cell that the chain has a view of.
  bool may_go_first(const model::Instruction& step) const {
    using enum model::Op;
    if (step.op == kLoop || step.op == kLeave || step.op == kEnd || step.op == kStore) return false;
    const auto is_in_use = [this](model::Register r) { return contains(open_.rows, row_of(r)); };
    return !contains(open_.uniforms, step.out) &&
           std::ranges::none_of(std::array{step.out, step.a, step.b, step.c}, is_in_use);
  }

  void close() {
    Chain chain = std::exchange(open_, {});
    if (chain.steps.size() < 2) return;
    std::map<int, model::Register> last_written;  // By row.
    for (const int at : chain.steps) last_written[row_of(code_[at].out)] = code_[at].out;
    for (const auto& [row, r] : last_written) {
      if (layout_.last_use[r] > chain.steps.back()) chain.stored.push_back(row);
    }
    chains_.push_back(std::move(chain));
  }

  const std::vector<model::Instruction>& code_;
  const RowLayout& layout_;
  ChainLimits limits_;
  Chain open_;
  std::vector<Chain> chains_;
};

}  // namespace

std::vector<Chain> find_chains(const model::Program& program, const RowLayout& layout, ChainLimits limits) {
  return ChainFinder(program, layout, limits).find();
}

}  // namespace mcpi::cpu
