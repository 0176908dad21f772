// Runs a program on a batch of samples, one instruction at a time over all of them.
#pragma once

#include <hwy/aligned_allocator.h>

#include <stop_token>
#include <vector>

#include "cpu/model/bound_program.h"
#include "cpu/model/coordinate_source.h"
#include "cpu/model/kernels.h"

namespace mcpi::cpu {

// One thread's registers and tables. T is float or double.
template <class T>
class Batch {
 public:
  // `bound` must outlive the batch. The size is as CoordinateSource requires.
  Batch(const BoundProgram& bound, int size);

  // Evaluates the samples from `first`. After a stop request it throws Error, at a loop's next pass.
  void run(CoordinateSource& source, u64 first, const std::stop_token& stop = {});

  // A result's value in each sample, valid until the next call of either function.
  const T* result(std::size_t index);

 private:
  T* row(int index) const { return rows_[index]; }
  T* lanes(model::Register r) const;  // Null unless the register is varying.
  Operand<T> operand(model::Register r) const;
  double uniform(model::Register r) const;
  auto reader(model::Register r) const;

  template <class Function>
  void assign(model::Register r, Function of_lane);
  void fill(model::Register r, double value);

  void run_without_kernel(const model::Instruction& step, CoordinateSource& source);
  void calculate(const model::Instruction& step);
  void load(const model::Instruction& instruction);
  void store(const model::Instruction& instruction);
  void move(const model::Instruction& instruction);
  void draw(const model::Instruction& instruction);

  const BoundProgram& bound_;
  int size_;
  std::vector<typename Kernels<T>::Map> kernel_of_;  // By instruction; null where there is none.
  std::vector<double> uniforms_;                     // By register.
  hwy::AlignedFreeUniquePtr<T[]> memory_;
  std::vector<T*> rows_;  // The layout's, and a spare.
  hwy::AlignedFreeUniquePtr<u32[]> words_;
};

extern template class Batch<float>;
extern template class Batch<double>;

}  // namespace mcpi::cpu
