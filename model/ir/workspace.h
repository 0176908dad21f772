// What all parts of the checker share: the place being checked, the work left, and the numbers known so far.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "model/ir/trace.h"
#include "model/limits.h"

namespace mcpi::model {

// What is wrong with a model, and where. Whoever holds the text makes an Error of it, which quotes the line.
struct Mistake : std::runtime_error {
  Mistake(int place, const std::string& message) : std::runtime_error(message), where(place) {}

  int where;
};

// The program has outgrown a limit that it might meet if a loop that was written out were kept.
struct TooLong : Mistake {
  using Mistake::Mistake;
};

// The check has taken more steps than its caller would wait for.
struct Overspent : std::exception {};

class Workspace {
 public:
  explicit Workspace(std::vector<double> values = {}) : values_(std::move(values)) {}

  // Messages point here, and so do new instructions.
  int where() const { return where_; }
  Workspace& at(int where) {
    where_ = where;
    return *this;
  }

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    throw Mistake(where_, fmt::format(format, std::forward<Args>(args)...));
  }

  // All work that the text's length does not bound is paid for here first.
  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > kMaxCheckingSteps) {
      refuse(
          "the part of the model that needs no sample takes more than the limit of {} steps, with each call "
          "written out",
          kMaxCheckingSteps);
    }
    if (spent_ > allowance_) throw Overspent();
  }
  std::size_t spent_in_all() const { return spent_before_ + spent_; }
  void allow(std::size_t steps) { allowance_ = steps; }

  // A cell costs several steps, which bounds the checker's memory too.
  void spend_on_cells(std::size_t cells) { spend(4 * cells); }

  void spend_on_instruction() { spend(16); }  // Of a report.

  void count_instruction() {
    if (++instructions_ > kMaxInstructions) {
      throw TooLong(where_, fmt::format("the model has more than the limit of {} operations; a loop counts "
                                        "once, and a function each time it is called",
                                        kMaxInstructions));
    }
  }

  // A pass may spend, and add instructions, as if nothing came before it.
  void renew_limits() {
    spent_before_ += std::exchange(spent_, 0);
    instructions_ = 0;
  }

  Value bound(double number) { return {Value::Kind::kBound, next_id_++, number}; }

  // Numbers that were worked out from known ones.
  std::vector<Value> made_from(std::span<const double> numbers, bool constants) {
    std::vector<Value> cells;
    cells.reserve(numbers.size());
    for (const double number : numbers) cells.push_back(constants ? constant(number) : bound(number));
    return cells;
  }

  // What arithmetic gives for known operands.
  Value fold(Op op, const Operands& operands, Seam seam = Seam::kNone);

  // The same number as a bound one, where other params might have picked another that depends on `others`.
  Value picked(Value value, Dependence others = {});
  Dependence dependence_of_all(std::span<const Value> values);

  // Starts to trace a param, and moves it by so much.
  Value follow(Trace::Param param, Value value, double nudge);
  Value add_leaf(double number, u64 inputs) { return add_node({Op::kValue, {}, number, {inputs, inputs}}); }
  bool is_tracing() const { return !trace_.params.empty(); }
  bool is_nudged() const { return is_nudged_; }
  const Trace& trace() const { return trace_; }

  // Appends to the model's values, and gives the position.
  int add_value(Value known);
  Value value_at(int position);  // Unless it is traced, no two calls give the same one.
  const std::vector<double>& values() const { return values_; }

 private:
  Value add_node(const Trace::Node& node);

  int where_ = 0;
  std::size_t spent_ = 0;
  std::size_t spent_before_ = 0;
  std::size_t allowance_ = kMaxCheckingSteps;
  int instructions_ = 0;
  int next_id_ = 0;
  std::vector<double> values_;
  Trace trace_;
  bool is_nudged_ = false;
  std::map<int, Value> traced_values_;  // By position.
};

}  // namespace mcpi::model
