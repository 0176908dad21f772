// A division takes as long as 10 to 30 multiplications. So (a / b) * (c / d) becomes (a * c) / (b * d), and a
// loop that multiplies quotients carries the two products apart. It rounds as often as before.
#include <cmath>
#include <map>
#include <utility>

#include "model/ir/rewriter.h"
#include "model/passes/passes.h"
#include "model/passes/ranges.h"
#include "model/quicken/passes.h"

namespace mcpi::model {
namespace {

// Which registers are products that are read once, by a later product in the same run of straight code.
class Products {
 public:
  explicit Products(const Program& program)
      : program_(program), reads_(program.registers.size()), links_(program.registers.size()) {
    for (const Result& result : program.results) {
      if (result.table < 0) ++reads_[result.value];
    }
    for (const Instruction& step : program.code) {
      for (const Register id : {step.a, step.b, step.c}) {
        if (id != kNoRegister) ++reads_[id];
      }
    }
    for (int at = 0; at < std::ssize(program.code); ++at) follow(at);
  }

  bool is_product(const Instruction& step) const {
    return (step.op == Op::kMultiply || step.op == Op::kDivide) && varies(step.out);
  }

  // By varying numbers, in a product and those that it takes in.
  int divisions(Register id) const { return links_[id].divisions; }
  bool is_taken_in(Register id) const { return links_[id].is_taken_in; }

  // By the position of a kLoop: the numbers that each of its passes only multiplies by a quotient.
  const std::multimap<int, Register>& carried() const { return carried_; }

 private:
  struct Link {
    int at = -1;
    int divisions = 0;
    bool is_taken_in = false;
  };

  bool varies(Register id) const { return program_.registers[id] == Type::kVarying; }
  bool may_take_in(Register id) const { return links_[id].at > block_start_ && reads_[id] == 1; }

  void follow(int at) {
    const Instruction& step = program_.code[at];
    if (step.op == Op::kEnd && program_.code[block_start_].op == Op::kLoop) find_carried(at);
    if (step.op == Op::kLoop || step.op == Op::kLeave || step.op == Op::kEnd) block_start_ = at;
    if (!is_product(step)) return;
    Link& link = links_[step.out] = {at, step.op == Op::kDivide && varies(step.b) ? 1 : 0};
    for (const Register id : {step.a, step.b}) {
      if (!may_take_in(id)) continue;
      links_[id].is_taken_in = true;
      link.divisions += links_[id].divisions;
    }
  }

  // In a loop that has no other within it.
  void find_carried(int end) {
    const std::span body = std::span(program_.code).first(end).subspan(block_start_);
    for (const Instruction& copy : body) {
      if (copy.op != Op::kCopy || !may_take_in(copy.a) || divisions(copy.a) == 0) continue;
      if (!has_factor(copy.a, copy.out)) continue;
      std::ptrdiff_t reads = 0;
      for (const Instruction& step : body)
        reads += std::ranges::count(std::array{step.a, step.b, step.c}, copy.out);
      if (reads == 1) carried_.emplace(block_start_, copy.out);
    }
  }

  bool has_factor(Register product, Register factor) const {
    std::vector<Register> open = {product};
    while (!open.empty()) {
      const Instruction& step = program_.code[links_[open.back()].at];
      open.pop_back();
      for (const Register id : {step.a, step.op == Op::kMultiply ? step.b : kNoRegister}) {
        if (id == factor) return true;
        if (id != kNoRegister && is_taken_in(id)) open.push_back(id);
      }
    }
    return false;
  }

  const Program& program_;
  std::vector<int> reads_;
  std::vector<Link> links_;
  std::multimap<int, Register> carried_;
  int block_start_ = 0;
};

struct Fraction {
  Value above;
  Value below = constant(1);
};

// Writes each product as a fraction too. Pruning then leaves whichever form is read.
Program with_fractions(const Program& program, const Products& products, Workspace& workspace) {
  Rewriter rewriter(program, workspace);
  std::map<Register, Fraction> fractions;
  std::map<Register, Register> carried_below;  // In the open loop.
  const auto fraction_of = [&](Register id) {
    if (carried_below.contains(id)) return Fraction{in_register(id), in_register(carried_below.at(id))};
    return products.is_taken_in(id) ? fractions.at(id) : Fraction{in_register(id)};
  };

  for (int at = 0; at < std::ssize(program.code); ++at) {
    const Instruction& step = program.code[at];
    Builder& b = rewriter.builder_at(step);
    for (auto [each, end] = products.carried().equal_range(at); each != end; ++each)
      carried_below[each->second] = b.carry(constant(1)).value.id;

    if (step.op == Op::kCopy && carried_below.contains(step.out)) {
      const auto [above, below] = fractions.at(step.a);
      rewriter.replace(step, above);
      rewriter.replace({.out = carried_below.at(step.out), .where = step.where}, below);
      continue;
    }
    if (products.is_product(step)) {
      const Fraction x = fraction_of(step.a);
      Fraction y = fraction_of(step.b);
      if (step.op == Op::kDivide) std::swap(y.above, y.below);
      const Fraction& z = fractions[step.out] = {b.multiply(x.above, y.above), b.multiply(x.below, y.below)};
      if (products.divisions(step.out) > 1) {
        rewriter.replace(step, b.divide(z.above, z.below));
        continue;
      }
    }
    rewriter.keep(step);
    if (step.op != Op::kEnd) continue;
    for (const auto& [above, below] : std::exchange(carried_below, {}))
      rewriter.replace({.out = above, .where = step.where}, b.divide(in_register(above), in_register(below)));
  }
  return std::move(rewriter).finish();
}

// Whether each product and quotient that is new, and needed, stays well within the precision's exponents.
bool is_safe(const Program& program, std::size_t old_registers, Precision precision,
             std::span<const double> values) {
  const double largest = precision == Precision::kSingle ? 0x1p120 : 0x1p1000;
  const std::vector<ValueRange> ranges = register_ranges(program, values);
  const auto is_moderate = [&](Register id) {
    const auto [low, high] = ranges[id];
    return (low > 1 / largest && high < largest) || (high < -1 / largest && low > -largest);
  };
  const std::vector<bool> needed = find_needed(program, program.results);
  return std::ranges::all_of(program.code, [&](const Instruction& step) {
    const bool is_new = std::cmp_greater_equal(step.out, old_registers) && needed[step.out];
    return !is_new || info(step.op).operands != 2 ||
           (is_moderate(step.a) && is_moderate(step.b) && is_moderate(step.out));
  });
}

}  // namespace

std::optional<Program> merge_divisions(const Program& program, Precision precision, Workspace& workspace) {
  const Products products(program);
  const auto merges = [&](const Instruction& step) {
    return products.is_product(step) && products.divisions(step.out) > 1;
  };
  if (products.carried().empty() && std::ranges::none_of(program.code, merges)) return std::nullopt;
  Program merged = assign_types(with_fractions(program, products, workspace), workspace);
  if (!is_safe(merged, program.registers.size(), precision, workspace.values())) return std::nullopt;
  return merged;
}

}  // namespace mcpi::model
