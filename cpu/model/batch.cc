#include "cpu/model/batch.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "core/distributions.h"
#include "core/error.h"
#include "model/ir/arithmetic.h"
#include "model/ir/walk.h"

namespace mcpi::cpu {

using model::Form;
using model::Instruction;
using model::Op;
using model::Register;

template <class T>
Batch<T>::Batch(const BoundProgram& bound, int size)
    : bound_(bound),
      size_(size),
      uniforms_(bound.program.registers.size()),
      memory_(hwy::AllocateAligned<T>(static_cast<std::size_t>(bound.layout.rows + 1) * size)),
      words_(hwy::AllocateAligned<u32>(size)) {
  if (!memory_ || !words_) throw std::bad_alloc();
  for (std::ptrdiff_t index = 0; index <= bound.layout.rows; ++index) rows_.push_back(&memory_[index * size]);
  const Kernels<T> kernels = best_kernels<T>();
  for (const Instruction& instruction : bound.program.code) {
    kernel_of_.push_back(lanes(instruction.out) ? kernels.find(instruction.op) : nullptr);
  }
}

template <class T>
void Batch<T>::run(CoordinateSource& source, u64 first, const std::stop_token& stop) {
  source.start_batch(first, size_);
  const std::vector<Instruction>& code = bound_.program.code;
  const auto run_one = [&](int at) {
    const Instruction& step = code[at];
    if (bound_.layout.moves[at]) {
      move(step);
    } else if (const auto kernel = kernel_of_[at]) {
      kernel({operand(step.a), operand(step.b), operand(step.c), words_.get()}, lanes(step.out), size_);
    } else {
      run_without_kernel(step, source);
    }
  };
  const auto begin_pass = [&](Register counter, double number) {
    if (stop.stop_requested()) throw Error(Error::Kind::kCutShort, "the slice was abandoned");
    uniforms_[counter] = number;
  };
  model::walk(code, bound_.layout.partner, run_one, [this](Register r) { return uniforms_[r]; }, begin_pass);
}

template <class T>
const T* Batch<T>::result(std::size_t index) {
  const model::Result& result = bound_.program.results[index];
  Operand<T> value = operand(result.value);
  if (result.table >= 0) {
    const model::Table& table = bound_.program.tables[result.table];
    if (table.writable) return row(bound_.layout.table_row[result.table] + result.cell);
    value.uniform = static_cast<T>(bound_.values[table.offset + result.cell]);
  }
  if (value.lanes) return value.lanes;
  T* spare = row(bound_.layout.rows);
  std::fill_n(spare, size_, value.uniform);
  return spare;
}

template <class T>
T* Batch<T>::lanes(Register r) const {
  if (r == model::kNoRegister || bound_.layout.register_row[r] == kNoRow) return nullptr;
  return row(bound_.layout.register_row[r]);
}

template <class T>
Operand<T> Batch<T>::operand(Register r) const {
  if (r == model::kNoRegister) return {};
  return {lanes(r), static_cast<T>(uniforms_[r])};
}

template <class T>
double Batch<T>::uniform(Register r) const {
  return r == model::kNoRegister ? 0 : uniforms_[r];
}

// A function of the lane that gives the register's number there. Unlike an Operand, it rounds no uniform one.
template <class T>
auto Batch<T>::reader(Register r) const {
  return
      [varying = lanes(r), same = uniform(r)](int lane) -> double { return varying ? varying[lane] : same; };
}

// Lane by lane and in double, or just once if the register is uniform.
template <class T>
template <class Function>
void Batch<T>::assign(Register r, Function of_lane) {
  if (T* out = lanes(r)) {
    for (int lane = 0; lane < size_; ++lane) out[lane] = static_cast<T>(of_lane(lane));
  } else {
    uniforms_[r] = of_lane(0);
  }
}

template <class T>
void Batch<T>::fill(Register r, double value) {
  assign(r, [value](int /*lane*/) { return value; });
}

template <class T>
inline void Batch<T>::run_without_kernel(const Instruction& step, CoordinateSource& source) {
  switch (info(step.op).form) {
    case Form::kLiteral: fill(step.out, step.number); break;
    case Form::kValue: fill(step.out, bound_.values[step.n]); break;
    case Form::kLoad: load(step); break;
    case Form::kStore: store(step); break;
    case Form::kIndex:
      assign(step.out,
             [a = reader(step.a), &step](int lane) { return model::checked_index(a(lane), step.n); });
      break;
    case Form::kNext: source.fill_next({words_.get(), static_cast<std::size_t>(size_)}); break;
    case Form::kDraw: draw(step); break;
    case Form::kArithmetic: calculate(step); break;
    case Form::kLoop:
    case Form::kEnd:
    case Form::kLeave: break;
  }
}

template <class T>
inline void Batch<T>::calculate(const Instruction& step) {
  const model::Meaning value = info(step.op).value;
  if (!lanes(step.out)) {
    uniforms_[step.out] = value(uniform(step.a), uniform(step.b), uniform(step.c));
    return;
  }
  assign(step.out, [value, a = reader(step.a), b = reader(step.b), c = reader(step.c)](int lane) {
    return value(a(lane), b(lane), c(lane));
  });
}

template <class T>
void Batch<T>::load(const Instruction& instruction) {
  const int first_row = bound_.layout.table_row[instruction.n];
  const int offset = bound_.program.tables[instruction.n].offset;
  if (const T* indices = lanes(instruction.a)) {
    assign(instruction.out, [&](int lane) -> double {
      if (std::isnan(indices[lane])) return model::kNan;
      const auto cell = static_cast<int>(indices[lane]);
      return first_row == kNoRow ? bound_.values[offset + cell] : row(first_row + cell)[lane];
    });
  } else if (first_row == kNoRow) {
    fill(instruction.out, bound_.values[offset + static_cast<int>(uniforms_[instruction.a])]);
  } else {
    std::copy_n(row(first_row + static_cast<int>(uniforms_[instruction.a])), size_, lanes(instruction.out));
  }
}

template <class T>
void Batch<T>::store(const Instruction& instruction) {
  const int first_row = bound_.layout.table_row[instruction.n];
  const Operand<T> value = operand(instruction.b);
  const T* indices = lanes(instruction.a);
  if (!indices) {
    T* cell = row(first_row + static_cast<int>(uniforms_[instruction.a]));
    value.lanes ? std::copy_n(value.lanes, size_, cell) : std::fill_n(cell, size_, value.uniform);
    return;
  }
  for (int lane = 0; lane < size_; ++lane) {
    if (std::isnan(indices[lane])) {
      const int cells = bound_.program.tables[instruction.n].size;
      for (int cell = 0; cell < cells; ++cell) row(first_row + cell)[lane] = indices[lane];
    } else {
      row(first_row + static_cast<int>(indices[lane]))[lane] =
          value.lanes ? value.lanes[lane] : value.uniform;
    }
  }
}

template <class T>
void Batch<T>::move(const Instruction& instruction) {
  const RowLayout& layout = bound_.layout;
  const bool stores = instruction.op == Op::kStore;
  const int to = stores ? layout.table_row[instruction.n] + static_cast<int>(uniforms_[instruction.a])
                        : layout.register_row[instruction.out];
  std::swap(rows_[to], rows_[layout.register_row[stores ? instruction.b : instruction.a]]);
}

template <class T>
void Batch<T>::draw(const Instruction& instruction) {
  const auto quantile = info(instruction.op).quantile;
  if (instruction.op != Op::kDrawFixedPoisson) {
    assign(instruction.out, [&, a = reader(instruction.a), b = reader(instruction.b)](int lane) {
      return quantile(a(lane), b(lane), words_[lane]);
    });
  } else if (const auto found = bound_.poisson_tables.find(instruction.n);
             found == bound_.poisson_tables.end()) {
    assign(instruction.out,
           [&](int lane) { return quantile(bound_.values[instruction.n], 0, words_[lane]); });
  } else {
    const PoissonTable table(found->second.data());
    std::transform(words_.get(), words_.get() + size_, lanes(instruction.out),
                   [table](u32 word) { return static_cast<T>(table.count(word)); });
  }
}

template class Batch<float>;
template class Batch<double>;

}  // namespace mcpi::cpu
