// Arithmetic on a batch. Only kernels.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, kMinBatch>;
template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
HWY_INLINE Vector<T> load(Operand<T> operand, int i) {
  return operand.lanes ? hn::Load(Tag<T>(), operand.lanes + i) : hn::Set(Tag<T>(), operand.uniform);
}

template <class T>
HWY_INLINE int lane_count() {
  return static_cast<int>(hn::Lanes(Tag<T>()));
}

template <class V>
HWY_INLINE V unless_nan(V a, V b, V result) {
  return hn::IfThenElse(hn::And(hn::Eq(a, a), hn::Eq(b, b)), result, hn::Add(a, b));
}

template <model::Op kOp, class V>
HWY_INLINE V apply(V a, V b, V c) {
  using enum model::Op;
  const hn::DFromV<V> d;
  const V one = hn::Set(d, 1);
  switch (kOp) {
    case kNegate: return hn::Neg(a);
    case kAbs: return hn::Abs(a);
    case kFloor: return hn::Floor(a);
    case kSqrt: return hn::Sqrt(a);
    case kAdd: return hn::Add(a, b);
    case kSubtract: return hn::Sub(a, b);
    case kMultiply: return hn::Mul(a, b);
    case kDivide: return hn::Div(a, b);
    case kMin: return unless_nan(a, b, hn::IfThenElse(hn::Lt(b, a), b, a));
    case kMax: return unless_nan(a, b, hn::IfThenElse(hn::Lt(a, b), b, a));
    case kLess: return unless_nan(a, b, hn::IfThenElseZero(hn::Lt(a, b), one));
    case kLessEqual: return unless_nan(a, b, hn::IfThenElseZero(hn::Le(a, b), one));
    case kEqual: return unless_nan(a, b, hn::IfThenElseZero(hn::Eq(a, b), one));
    case kNotEqual: return unless_nan(a, b, hn::IfThenZeroElse(hn::Eq(a, b), one));
    case kSelect: return unless_nan(a, a, hn::IfThenElse(hn::Eq(a, hn::Zero(d)), c, b));
    default: return a;
  }
}

// The compiler drops the loads that the operation ignores, and takes the tests in `load` out of the loop.
template <class T, model::Op kOp>
void map_arithmetic(const Operands<T>& operands, T* out, int size) {
  const Operands<T> in = operands;  // A copy that `out` can't alias.
  for (int i = 0; i < size; i += lane_count<T>()) {
    hn::Store(apply<kOp>(load(in.a, i), load(in.b, i), load(in.c, i)), Tag<T>(), out + i);
  }
}

template <class T>
typename Kernels<T>::Map find_arithmetic(model::Op op) {
  using enum model::Op;
  switch (op) {
    case kCopy: return map_arithmetic<T, kCopy>;
    case kNegate: return map_arithmetic<T, kNegate>;
    case kAbs: return map_arithmetic<T, kAbs>;
    case kFloor: return map_arithmetic<T, kFloor>;
    case kSqrt: return map_arithmetic<T, kSqrt>;
    case kAdd: return map_arithmetic<T, kAdd>;
    case kSubtract: return map_arithmetic<T, kSubtract>;
    case kMultiply: return map_arithmetic<T, kMultiply>;
    case kDivide: return map_arithmetic<T, kDivide>;
    case kMin: return map_arithmetic<T, kMin>;
    case kMax: return map_arithmetic<T, kMax>;
    case kLess: return map_arithmetic<T, kLess>;
    case kLessEqual: return map_arithmetic<T, kLessEqual>;
    case kEqual: return map_arithmetic<T, kEqual>;
    case kNotEqual: return map_arithmetic<T, kNotEqual>;
    case kSelect: return map_arithmetic<T, kSelect>;
    default: return nullptr;
  }
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
