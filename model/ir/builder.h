// Writes instructions. On the way it folds known numbers, reuses what is already computed, and lifts out of
// each loop what does not change in it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

class Builder {
 public:
  // A number that a loop changes.
  struct Carried {
    Value value;  // At the start of a pass, and after the loop.
    Value next;   // At the end of a pass; for the caller to set.
  };

  enum class Use : std::uint8_t {
    kProgram,
    kFormula,  // A report's: straight-line code, which is bounded by the checking steps alone.
    kSurvey,   // Writes nothing, so it tells only which numbers are known.
  };

  // While it lives, coordinates belong to the input of this name, unless an outer one names them.
  class Naming {
   public:
    Naming(Builder& builder, std::string_view name) : builder_(builder), outer_(builder.input_name_) {
      if (outer_.empty()) builder.input_name_ = name;
    }
    ~Naming() { builder_.input_name_ = outer_; }
    Naming(const Naming&) = delete;
    Naming& operator=(const Naming&) = delete;

   private:
    Builder& builder_;
    std::string_view outer_;
  };

  explicit Builder(Workspace& workspace, Use use = Use::kProgram);

  // Starts with the program's registers and tables, and none of its code.
  Builder(Workspace& workspace, const Program& old);

  Workspace& workspace() const { return workspace_; }
  Use use() const { return use_; }
  bool in_loop() const { return depth() > 0; }

  Value apply(Op op, std::span<const Value> operands, Seam seam = Seam::kNone);  // For arithmetic.
  Value seam(Seam seam, Op op, Value a, Value b) { return apply(op, std::array{a, b}, seam); }
  Value apply(Op op, Value a) { return apply(op, std::array{a}); }
  Value apply(Op op, Value a, Value b) { return apply(op, std::array{a, b}); }
  Value add(Value a, Value b) { return apply(Op::kAdd, a, b); }
  Value subtract(Value a, Value b) { return apply(Op::kSubtract, a, b); }
  Value multiply(Value a, Value b) { return apply(Op::kMultiply, a, b); }
  Value divide(Value a, Value b) { return apply(Op::kDivide, a, b); }
  Value select(Value condition, Value yes, Value no);
  Value unless_nan(Value other, Value value) { return select(other, value, value); }
  // The value, unless the condition is false. A sample whose result depends on it then fails with the rule's
  // words, in which "{}" may stand for the value.
  Value require(Value value, Value condition, std::string_view rule);

  void next_coordinate();
  Value draw(Op op, std::span<const Value> operands = {},
             std::optional<Value> tail = {});  // That is its `c`.
  Value draw(Op op, Value parameter) { return draw(op, std::array{parameter}); }
  Value draw(Op op, Value a, Value b) { return draw(op, std::array{a, b}); }

  int add_known_table(std::span<const Value> cells);
  int add_writable_table(int size);
  Value index(Value from_one, int size);
  bool is_surely_index(Value from_one, int size) const;  // Sees through sums and products of counters.
  Value load(int table, Value index);
  void store(int table, Value index, Value value);
  // Fills a table that nothing else writes, outside as many loops as the cells allow.
  void store_once(int table, std::span<const Value> cells);

  // In this order: carry each number, open the loop, which gives its counter, write the body, close the loop.
  Carried carry(Value initial);
  Value open_loop(Value first, Value last);
  void leave_unless(Value running);  // Right after the loop opens, for a number that it carries. See kLeave.
  void close_loop(std::span<const Carried> carried = {});

  // Appends an instruction of the old program as it is. Nothing is folded, reused or lifted.
  void keep(const Instruction& step);

  // A register that is set before the code runs.
  Value input();

  // values[position], which nothing is folded with, since a pilot will change it.
  Value learned(int position);

  Register register_of(Value value);

  // A draft: its registers have no types yet, and its indices and loop bounds are still unchecked.
  Program finish() &&;

 private:
  struct Block {
    std::vector<Instruction> code;
    std::map<std::array<int, 4>, Register> computed;  // By operation and operands.
  };

  // Holds a number that is surely whole.
  struct Span {
    double low = 0;
    double high = 0;
  };

  struct Facts {
    int depth = 0;  // How many of the open loops it changes in.
    std::optional<Span> span;
    Op op = Op::kCopy;  // Of the arithmetic that gave it, if any.
    std::array<Value, 2> operands;
    Seam seam = Seam::kNone;
  };

  int depth() const { return static_cast<int>(blocks_.size()) - 1; }
  int depth_of(Register id) const { return std::min(facts_[id].depth, depth()); }
  std::optional<Span> span_of(Value value) const;
  std::optional<Span> span_of(Op op, Value a, Value b) const;
  Seam seam_of_choice(Value condition, Value yes, Value no) const;
  void leave_block();
  int slot_of(Value known);
  Register new_register(int depth);
  void append(std::vector<Instruction>& code, Instruction instruction);
  void emit(const Instruction& instruction) { append(blocks_.back().code, instruction); }
  Value define(Instruction instruction, int depth);

  Workspace& workspace_;
  Use use_ = Use::kProgram;
  Program program_;
  std::vector<Instruction> preamble_;
  std::vector<Block> blocks_;  // The top level, then each open loop.
  std::vector<Facts> facts_;   // By register.
  std::map<std::pair<Value::Kind, std::uint64_t>, Register> known_registers_;
  std::map<std::pair<Value::Kind, std::uint64_t>, int> slots_;
  int writable_cells_ = 0;
  std::string_view input_name_;
  std::map<std::string, int> inputs_;
  std::map<int, int> nameless_draws_;  // Their numbers, by place.
};

}  // namespace mcpi::model
