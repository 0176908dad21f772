// Runs a program on a batch of samples, one instruction or chain of them at a time over all of them.
#pragma once

#include <array>
#include <cstdint>
#include <stop_token>
#include <vector>

#include "cpu/model/bound_program.h"
#include "cpu/model/coordinate_source.h"
#include "cpu/model/kernels.h"
#include "cpu/model/machine_code.h"
#include "cpu/model/running_lanes.h"
#include "cpu/model/scratch.h"

namespace mcpi::cpu {

// One thread's registers and tables. T is float or double.
template <class T>
class Batch {
 public:
  // `bound` and `code` must outlive the batch. The size is a power of two, from kMinBatch to kMaxBatch.
  Batch(const BoundProgram& bound, int size, const MachineCode& code = {});

  // Evaluates the samples from `first`. After a stop request it throws Error, at a loop's next pass, and may
  // not run again.
  void run(CoordinateSource& source, u64 first, const std::stop_token& stop = {});

  // A result's value in each sample, valid until the next call of either function.
  const T* result(std::size_t index);

 private:
  // What an instruction comes to, once its registers' types and its kernel are known.
  enum class Action : std::uint8_t {
    kChain,
    kMap,
    kMapWords,
    kMapIndex,
    kCalculateOnce,
    kCalculate,
    kSet,
    kIndex,
    kDraw,
    kLookUp,
    kNext,
    kMove,
    kView,
    kLoadKnown,
    kLoad,
    kStore,
    kLoop,
    kLeave,
    kEnd,
  };

  // Where a register's numbers are. Rows change places, so this points at the row's pointer.
  struct Place {
    T** row;          // The row is null unless the register is varying.
    double* uniform;  // Otherwise it is here.

    T* lanes() const { return *row; }
    Operand<T> operand() const { return {*row, static_cast<T>(*uniform)}; }
    ExactOperand<T> exact() const { return {*row, *uniform}; }
    int whole() const { return static_cast<int>(*uniform); }
    double operator[](int lane) const { return exact()[lane]; }
  };

  struct Step {
    Action action;
    model::Op op;
    int n;     // For kLookUp, where its table starts.
    int next;  // The step to take after it.
    MachineCode::Loop chain;
    typename Kernels<T>::Map kernel;
    Place out, a, b, c;
  };

  Place place_of(model::Register r);
  Step decode(int at);
  Action action_of(const Step& step, Shortcut shortcut) const;

  int width() const { return running_.lanes().count; }
  T** cells(int table) { return &rows_[bound_.layout.table_row[table]]; }
  const double* known_cells(int table) const { return &bound_.values[bound_.program.tables[table].offset]; }
  const u32* words(CoordinateSource& source);
  const u32* words_for(const Step& draw, CoordinateSource& source);

  template <class Function>
  void assign(Place out, Function of_lane);
  void fill(Place out, double value);

  void calculate(const Step& step);
  void draw(const Step& step, const u32* words);
  void move(const Step& step);
  void load(const Step& step);
  void store(const Step& step);

  // These take the position of a kLoop, and give that after which the program goes on.
  int start_loop(int loop);
  int start_pass(int loop, double counter);
  int leave_if_done(int loop);
  int end_loop(int loop);

  RunningLanes<T> running_;
  const BoundProgram& bound_;
  int size_;
  int first_step_ = 0;
  u32 coordinates_ = 0;  // How many the samples have moved on to.
  Kernels<T> kernels_ = best_kernels<T>();
  Scratch memory_;
  std::vector<T*> rows_;          // The layout's, its views, a spare, and a null one.
  std::vector<double> uniforms_;  // By register, and a zero.
  std::vector<Step> steps_;       // By instruction.
  const u32* words_ = nullptr;  // Those of the latest coordinate, if they have been fetched for these lanes.
  alignas(64) std::array<u32, kMaxBatch> own_words_;  // Of a draw that has its own coordinate.
};

extern template class Batch<float>;
extern template class Batch<double>;

}  // namespace mcpi::cpu
