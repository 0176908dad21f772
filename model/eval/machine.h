// Runs one sample, and remembers where each number that is not finite came from.
#pragma once

#include <span>
#include <vector>

#include "core/portable.h"
#include "core/precision.h"
#include "model/ir/program.h"

namespace mcpi::model {

class Machine {
 public:
  // The first instruction on the way to a number that gave one that is not finite, with its operands.
  struct Fault {
    const Instruction* step = nullptr;
    double a = 0;
    double b = 0;
  };

  struct Number {
    double value = 0;
    Fault fault;
  };

  struct Draw {
    const Instruction* step = nullptr;
    int coordinate = 0;
    double value = 0;
  };

  // Runs the sample. The program and its values must outlive the machine.
  Machine(const Program& program, std::span<const double> values, std::span<const u32> words,
          Precision precision = Precision::kDouble);

  const Number& operator[](Register id) const { return registers_[id]; }
  Number result(const Result& result) const;
  std::span<const Number> cells(int writable_table) const { return tables_[writable_table]; }
  std::span<const Draw> draws() const { return draws_; }  // The first of each coordinate that has any.

 private:
  double value(Register id) const { return id == kNoRegister ? 0 : registers_[id].value; }
  double first_operand(const Instruction& step) const;
  void run(const Instruction& step);
  void set(Register id, Number number);
  void give(const Instruction& step, double result);  // Sets `out`, with the blame if it is not finite.
  void store(const Instruction& step);
  Number load(const Instruction& step) const;
  Number cell(int n, std::size_t offset) const;
  double draw(const Instruction& step);
  Fault blame(const Instruction& step) const;

  const Program& program_;
  std::span<const double> values_;
  std::span<const u32> words_;
  Precision precision_;
  int coordinate_ = -1;
  std::vector<Number> registers_;
  std::vector<std::vector<Number>> tables_;
  std::vector<Draw> draws_;
};

}  // namespace mcpi::model
