#include "cpu/model/batch.h"

#include <algorithm>
#include <cmath>

#include "core/distributions/uniform.h"
#include "core/error.h"
#include "model/ir/arithmetic.h"

namespace mcpi::cpu {

using model::Form;
using model::Instruction;
using model::Op;

template <class T>
Batch<T>::Batch(const BoundProgram& bound, int size, const MachineCode& code)
    : bound_(bound),
      size_(size),
      memory_(sizeof(T) * (bound.layout.rows + 1) * size),
      rows_(bound.layout.rows + bound.layout.views + 2),
      uniforms_(bound.program.registers.size() + 1) {
  const RowLayout& layout = bound.layout;
  T* const memory = static_cast<T*>(memory_.data());
  for (std::ptrdiff_t row = 0; row <= layout.rows + layout.views; ++row) {
    rows_[row] = memory + std::min<std::ptrdiff_t>(row, layout.rows) * size;
  }
  steps_.reserve(bound.program.code.size());
  for (int at = 0; at < std::ssize(bound.program.code); ++at) steps_.push_back(decode(at));

  first_step_ = static_cast<int>(steps_.size());
  for (int at = first_step_ - 1; at >= 0; --at) {
    Step& step = steps_[at];
    step.next = first_step_;
    step.chain = code.loop(at);
    if (step.chain) step.action = Action::kChain;
    if (step.chain || !code.covers(at)) first_step_ = at;
  }
}

template <class T>
auto Batch<T>::place_of(model::Register r) -> Place {
  if (r == model::kNoRegister) return {&rows_.back(), &uniforms_.back()};
  const int row = bound_.layout.register_row[r];
  return {row == kNoRow ? &rows_.back() : &rows_[row], &uniforms_[r]};
}

template <class T>
auto Batch<T>::decode(int at) -> Step {
  const Instruction& in = bound_.program.code[at];
  Step step{.op = in.op,
            .n = in.n,
            .out = place_of(in.out),
            .a = place_of(in.a),
            .b = place_of(in.b),
            .c = place_of(in.c)};
  if (step.out.lanes()) step.kernel = kernels_.find(in.op);
  step.action = action_of(step, bound_.layout.shortcuts[at]);
  if (step.action == Action::kDraw && bound_.table_start(in) != 0) {
    step.action = Action::kLookUp;
    step.n = static_cast<int>(bound_.table_start(in));
  }
  return step;
}

template <class T>
auto Batch<T>::action_of(const Step& step, Shortcut shortcut) const -> Action {
  if (shortcut != Shortcut::kNone) return shortcut == Shortcut::kMove ? Action::kMove : Action::kView;
  switch (info(step.op).form) {
    case Form::kLiteral:
    case Form::kValue: return Action::kSet;
    case Form::kLoop: return Action::kLoop;
    case Form::kLeave: return Action::kLeave;
    case Form::kEnd: return Action::kEnd;
    case Form::kLoad: return step.out.lanes() ? Action::kLoad : Action::kLoadKnown;
    case Form::kStore: return Action::kStore;
    case Form::kIndex: return step.a.lanes() ? Action::kMapIndex : Action::kIndex;
    case Form::kNext: return Action::kNext;
    case Form::kDraw: return step.kernel ? Action::kMapWords : Action::kDraw;
    case Form::kArithmetic:
      if (!step.out.lanes()) return Action::kCalculateOnce;
      return step.kernel ? Action::kMap : Action::kCalculate;
  }
  __builtin_unreachable();
}

template <class T>
void Batch<T>::run(CoordinateSource& source, u64 first, const std::stop_token& stop) {
  source.start_batch(first, size_);
  running_.start_batch(size_, rows_.data(), source);
  coordinates_ = 0;
  const std::span<const Step> steps = steps_;
  for (int at = first_step_; at < std::ssize(steps); at = steps[at].next) {
    const Step& step = steps[at];
    const auto& [action, op, n, next, chain, kernel, out, a, b, c] = step;
    switch (action) {
      case Action::kChain:
        chain(static_cast<const void*>(rows_.data()), uniforms_.data(), width() * sizeof(T));
        break;
      case Action::kMap: kernel({a.operand(), b.operand(), c.operand()}, out.lanes(), width()); break;
      case Action::kMapWords:
        kernel({a.operand(), b.operand(), {}, words_for(step, source)}, out.lanes(), width());
        break;
      case Action::kMapIndex:
        kernel({a.operand(), {nullptr, static_cast<T>(n)}}, out.lanes(), width());
        break;
      case Action::kCalculateOnce: *out.uniform = info(op).value(*a.uniform, *b.uniform, *c.uniform); break;
      case Action::kCalculate: calculate(step); break;
      case Action::kSet:
        fill(out, op == Op::kValue ? bound_.values[n] : bound_.program.code[at].number);
        break;
      case Action::kIndex: fill(out, model::checked_index(*a.uniform, n)); break;
      case Action::kDraw: draw(step, words_for(step, source)); break;
      case Action::kLookUp:
        kernels_.look_up(draw_table(&bound_.draw_tables[n]), words_for(step, source), out.lanes(), width());
        break;
      case Action::kNext:
        ++coordinates_;
        words_ = nullptr;
        break;
      case Action::kMove: move(step); break;
      case Action::kView: *out.row = cells(n)[a.whole()]; break;
      case Action::kLoadKnown: *out.uniform = known_cells(n)[a.whole()]; break;
      case Action::kLoad: load(step); break;
      case Action::kStore: store(step); break;
      case Action::kLoop: at = start_loop(at); break;
      case Action::kLeave: at = leave_if_done(at - 1); break;
      case Action::kEnd:
        if (stop.stop_requested()) throw Error(Error::Kind::kCutShort, "the slice was abandoned");
        at = bound_.layout.partner[at];
        at = start_pass(at, *steps[at].out.uniform + 1);
        break;
    }
  }
}

template <class T>
const T* Batch<T>::result(std::size_t index) {
  const model::Result& result = bound_.program.results[index];
  Operand<T> value = place_of(result.value).operand();
  if (result.table >= 0) {
    if (bound_.program.tables[result.table].writable) return cells(result.table)[result.cell];
    value.uniform = static_cast<T>(known_cells(result.table)[result.cell]);
  }
  if (value.lanes) return value.lanes;
  T* spare = rows_[bound_.layout.rows + bound_.layout.views];
  std::fill_n(spare, size_, value.uniform);
  return spare;
}

template <class T>
int Batch<T>::start_loop(int loop) {
  if (const int place = bound_.layout.leavable[loop]; place >= 0) running_.open(bound_.layout.loops[place]);
  return start_pass(loop, *steps_[loop].a.uniform);
}

template <class T>
inline int Batch<T>::start_pass(int loop, double counter) {
  if (counter > *steps_[loop].b.uniform) return end_loop(loop);
  *steps_[loop].out.uniform = counter;
  return loop;
}

template <class T>
int Batch<T>::leave_if_done(int loop) {
  const Step& leave = steps_[loop + 1];
  bool goes_on = *leave.a.uniform != 0;
  if (leave.a.lanes()) {
    LaneBits bits;
    kernels_.mark_nonzero(leave.a.lanes(), width(), bits.data());
    goes_on = running_.narrow(bits);
    words_ = nullptr;
  }
  if (goes_on) return loop + 1;
  coordinates_ += leave.n * (steps_[loop].b.whole() - steps_[loop].out.whole() + 1);
  return end_loop(loop);
}

template <class T>
int Batch<T>::end_loop(int loop) {
  if (bound_.layout.leavable[loop] >= 0) {
    running_.close();
    words_ = nullptr;
  }
  return bound_.layout.partner[loop];
}

template <class T>
inline const u32* Batch<T>::words(CoordinateSource& source) {
  if (!words_) words_ = source.words(coordinates_ - 1, running_.lanes());
  return words_;
}

template <class T>
inline const u32* Batch<T>::words_for(const Step& draw, CoordinateSource& source) {
  if (draw.c.lanes() == nullptr) return words(source);
  std::transform(draw.c.lanes(), draw.c.lanes() + width(), own_words_.begin(), word_at_tail);
  return own_words_.data();
}

// Lane by lane and in double, for a varying register.
template <class T>
template <class Function>
void Batch<T>::assign(Place out, Function of_lane) {
  T* const lanes = out.lanes();
  for (int lane = 0, end = width(); lane < end; ++lane) lanes[lane] = static_cast<T>(of_lane(lane));
}

template <class T>
inline void Batch<T>::fill(Place out, double value) {
  if (out.lanes()) {
    std::fill_n(out.lanes(), width(), static_cast<T>(value));
  } else {
    *out.uniform = value;
  }
}

template <class T>
void Batch<T>::calculate(const Step& step) {
  assign(step.out, [&, value = info(step.op).value](int lane) {
    return value(step.a[lane], step.b[lane], step.c[lane]);
  });
}

template <class T>
void Batch<T>::draw(const Step& step, const u32* words) {
  if (const auto counts = kernels_.find_counts(step.op)) {
    counts({step.a.exact(), step.b.exact(), words}, step.out.lanes(), width());
    return;
  }
  const auto quantile = info(step.op).quantile;
  const bool by_value = step.op == Op::kDrawFixedPoisson;
  assign(step.out, [&](int lane) {
    return quantile(by_value ? bound_.values[step.n] : step.a[lane], step.b[lane], words[lane]);
  });
}

template <class T>
inline void Batch<T>::move(const Step& step) {
  if (step.op == Op::kStore) {
    std::swap(cells(step.n)[step.a.whole()], *step.b.row);
  } else {
    std::swap(*step.out.row, *step.a.row);
  }
}

template <class T>
void Batch<T>::load(const Step& step) {
  const T* indices = step.a.lanes();
  if (!bound_.program.tables[step.n].writable) {
    indices ? kernels_.gather(known_cells(step.n), indices, step.out.lanes(), width())
            : fill(step.out, known_cells(step.n)[step.a.whole()]);
    return;
  }
  T* const* const rows = cells(step.n);
  if (!indices) {
    std::copy_n(rows[step.a.whole()], width(), step.out.lanes());
    return;
  }
  assign(step.out, [=](int lane) {
    return std::isnan(indices[lane]) ? indices[lane] : rows[static_cast<int>(indices[lane])][lane];
  });
}

template <class T>
void Batch<T>::store(const Step& step) {
  T* const* const rows = cells(step.n);
  const Operand<T> value = step.b.operand();
  const T* indices = step.a.lanes();
  if (!indices) {
    T* cell = rows[step.a.whole()];
    value.lanes ? std::copy_n(value.lanes, width(), cell) : std::fill_n(cell, width(), value.uniform);
    return;
  }
  for (int lane = 0; lane < width(); ++lane) {
    if (std::isnan(indices[lane])) {
      for (T* cell : std::span(rows, bound_.program.tables[step.n].size)) cell[lane] = indices[lane];
    } else {
      rows[static_cast<int>(indices[lane])][lane] = value.lanes ? value.lanes[lane] : value.uniform;
    }
  }
}

template class Batch<float>;
template class Batch<double>;

}  // namespace mcpi::cpu
