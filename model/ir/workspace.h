// What all parts of the checker share: the place being checked, the work left, and the numbers known so far.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "model/ir/program.h"
#include "model/limits.h"

namespace mcpi::model {

// A number as the checker sees it.
struct Value {
  enum class Kind : std::uint8_t {
    kConstant,  // Known, and may shape the program.
    kBound,     // Known, but from params or data: the program must be the same whatever it is.
    kComputed,  // In a register.
  };

  Kind kind = Kind::kConstant;
  int id = 0;  // Tells bound values apart, or is the register.
  double number = 0;

  bool known() const { return kind != Kind::kComputed; }
  bool is_constant() const { return kind == Kind::kConstant; }
  bool is(double constant) const { return is_constant() && number == constant; }
};

inline Value constant(double number) { return {.number = number}; }
inline Value in_register(Register id) { return {.kind = Value::Kind::kComputed, .id = id}; }
inline bool all_constant(std::span<const Value> values) {
  return std::ranges::all_of(values, &Value::is_constant);
}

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
    spent_ = 0;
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

  // Appends to the model's values, and gives the position.
  int add_value(double number) {
    if (values_.size() >= kMaxValues)
      refuse("the model's tables hold more than the limit of {} numbers", kMaxValues);
    values_.push_back(number);
    return static_cast<int>(values_.size()) - 1;
  }
  const std::vector<double>& values() const { return values_; }

 private:
  int where_ = 0;
  std::size_t spent_ = 0;
  std::size_t allowance_ = kMaxCheckingSteps;
  int instructions_ = 0;
  int next_id_ = 0;
  std::vector<double> values_;
};

}  // namespace mcpi::model
