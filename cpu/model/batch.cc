#include "cpu/model/batch.h"

#include <algorithm>
#include <cmath>
#include <new>

#include "core/distributions.h"
#include "model/ir/arithmetic.h"

namespace mcpi::cpu {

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
void Batch<T>::run(CoordinateSource& source, u64 first) {
  source.start_batch(first, size_);
  const std::vector<Instruction>& code = bound_.program.code;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const Instruction& step = code[at];
    if (bound_.layout.moves[at]) {
      move(step);
    } else if (const auto kernel = kernel_of_[at]) {
      kernel({operand(step.a), operand(step.b), operand(step.c), words_.get()}, lanes(step.out), size_);
    } else if (step.op == Op::kNext) {
      source.fill_next({words_.get(), static_cast<std::size_t>(size_)});
    } else if (step.op == Op::kLoop) {
      uniforms_[step.out] = uniforms_[step.a];
      if (uniforms_[step.b] < uniforms_[step.a]) at = bound_.layout.partner[at];
    } else if (step.op == Op::kEnd) {
      const int start = bound_.layout.partner[at];
      const Instruction& loop = code[start];
      if (uniforms_[loop.out] < uniforms_[loop.b]) {
        uniforms_[loop.out] += 1;
        at = start;
      }
    } else if (step.op == Op::kStore) {
      store(step);
    } else if (T* out = lanes(step.out)) {
      run_varying(step, out);
    } else {
      uniforms_[step.out] = uniform_value(step);
    }
  }
}

template <class T>
const T* Batch<T>::result(std::size_t index) {
  const Operand<T> value = operand(bound_.program.results[index].value);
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
double Batch<T>::number(Register r, int lane) const {
  if (r == model::kNoRegister) return 0;
  const T* varying = lanes(r);
  return varying ? varying[lane] : uniforms_[r];
}

template <class T>
template <class Function>
void Batch<T>::for_each_lane(T* out, Function function) {
  for (int lane = 0; lane < size_; ++lane) out[lane] = static_cast<T>(function(lane));
}

template <class T>
double Batch<T>::uniform_value(const Instruction& instruction) const {
  const double a = number(instruction.a, 0);
  switch (instruction.op) {
    case Op::kLiteral: return instruction.number;
    case Op::kValue: return bound_.values[instruction.n];
    case Op::kLoad: return bound_.values[bound_.program.tables[instruction.n].offset + static_cast<int>(a)];
    default: return model::calculate(instruction.op, a, number(instruction.b, 0), number(instruction.c, 0));
  }
}

// What has no SIMD kernel goes lane by lane, in double.
template <class T>
void Batch<T>::run_varying(const Instruction& instruction, T* out) {
  const auto a = [&](int lane) { return number(instruction.a, lane); };
  switch (instruction.op) {
    case Op::kLiteral:
    case Op::kValue: std::fill_n(out, size_, static_cast<T>(uniform_value(instruction))); break;
    case Op::kLoad: load(instruction, out); break;
    case Op::kIndex:
      for_each_lane(out, [&](int i) { return model::checked_index(a(i), instruction.n); });
      break;
    case Op::kDrawInteger:
      for_each_lane(out, [&](int i) { return std::floor(a(i) * standard_uniform<double>(words_[i])); });
      break;
    case Op::kDrawPoisson: for_each_lane(out, [&](int i) { return poisson(a(i), words_[i]); }); break;
    case Op::kDrawFixedPoisson: draw_fixed_poisson(instruction.n, out); break;
    default:
      for_each_lane(out, [&](int i) {
        return model::calculate(instruction.op, a(i), number(instruction.b, i), number(instruction.c, i));
      });
  }
}

template <class T>
void Batch<T>::load(const Instruction& instruction, T* out) {
  const int first_row = bound_.layout.table_row[instruction.n];
  const int offset = bound_.program.tables[instruction.n].offset;
  if (const T* indices = lanes(instruction.a)) {
    for_each_lane(out, [&](int lane) -> double {
      if (std::isnan(indices[lane])) return model::kNan;
      const auto cell = static_cast<int>(indices[lane]);
      return first_row == kNoRow ? bound_.values[offset + cell] : row(first_row + cell)[lane];
    });
  } else if (first_row == kNoRow) {
    std::fill_n(out, size_, static_cast<T>(uniform_value(instruction)));
  } else {
    std::copy_n(row(first_row + static_cast<int>(uniforms_[instruction.a])), size_, out);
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
void Batch<T>::draw_fixed_poisson(int mean_index, T* out) {
  const auto found = bound_.poisson_tables.find(mean_index);
  if (found == bound_.poisson_tables.end()) {
    for_each_lane(out, [&](int lane) { return poisson(bound_.values[mean_index], words_[lane]); });
  } else {
    const PoissonTable table(found->second.data());
    std::transform(words_.get(), words_.get() + size_, out,
                   [table](u32 word) { return static_cast<T>(table.count(word)); });
  }
}

template class Batch<float>;
template class Batch<double>;

}  // namespace mcpi::cpu
