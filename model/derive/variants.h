// Writes a program again with variants of it alongside, instruction by instruction. They share its loops and
// its coordinates, and all that they do not change. A variant is a derivative, or the same model with other
// params or draws.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/ir/rewriter.h"

namespace mcpi::model {

// An instruction as the original has carried it out.
struct Done {
  const Instruction& step;
  Operands operands;
  Value value;
};

class Variant {
 public:
  // `own` goes by the nodes of model/ir/flow.h. Elsewhere a twin holds what the original does, and a
  // derivative holds 0.
  explicit Variant(std::vector<bool> own) : own_(std::move(own)) {}
  virtual ~Variant() = default;

  bool owns(int node) const { return node >= 0 && own_[node]; }

  // A twin takes its own indices and leaves loops in its own time. A derivative follows the original.
  virtual bool is_twin() const { return true; }

  // What it has in place of values[position].
  virtual Value known(Value original, int /*position*/) { return original; }

  // What it gets from a draw or arithmetic. Unless it says otherwise, a twin does as the original did.
  virtual std::optional<Value> work_out(const Done& /*done*/, const Operands& /*own*/) {
    return std::nullopt;
  }

  // Whether it draws this input afresh. If any variant does, each coordinate gains a second.
  virtual bool redraws(int /*input*/) const { return false; }

 private:
  std::vector<bool> own_;
};

class Variants {
 public:
  static constexpr int kOriginal = -1;

  // The rewriter is of the same program, and has no code yet. All three must outlive this.
  Variants(const Program& program, Rewriter& rewriter, std::span<const std::unique_ptr<Variant>> variants,
           bool with_second_coordinates = false);

  // One of the program's results, as a variant has it.
  Result result_in(int variant, const Result& result);
  Value value_in(int variant, const Result& result);

  // With the original's results and then these. Types are still to be assigned.
  Program finish(std::span<const Result> more) &&;

 private:
  struct Lane {
    Variant* variant = nullptr;  // Null for the original.
    std::vector<Value> registers;
    std::vector<int> tables;
  };

  struct Loop {
    std::vector<Builder::Carried> carried;
    std::map<std::pair<const Lane*, Register>, std::size_t> places;  // In `carried`.
    std::vector<std::size_t> running;  // The places of the lanes' flags for kLeave, if they have several.
  };

  Lane& original() { return lanes_[0]; }
  static bool owns(const Lane& lane, int node) { return lane.variant == nullptr || lane.variant->owns(node); }
  static bool is_twin(const Lane& lane) { return lane.variant == nullptr || lane.variant->is_twin(); }
  Value read(const Lane& lane, Register id) const;
  Operands operands_in(const Lane& lane, const Instruction& step);
  Value known_in(const Lane& lane, int position);
  int table_in(Lane& lane, int table);

  void write(std::size_t at);
  void write_in(Lane& lane, const Instruction& step);
  Value redo(const Instruction& step, const Operands& operands);
  void write_both_coordinates(std::size_t at);
  void open_loop(std::size_t at);
  void close_loop();

  const Program& old_;
  Rewriter& rewriter_;
  Builder& b_;
  bool has_second_coordinates_;
  std::vector<Lane> lanes_;
  std::vector<int> partner_;
  std::vector<bool> carries_;  // By instruction: whether it sets a number for its loop's next pass.
  std::vector<Loop> loops_;
  std::map<int, Value> known_;  // The original's, by position.
};

}  // namespace mcpi::model
