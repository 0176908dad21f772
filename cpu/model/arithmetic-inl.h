// Arithmetic on a batch. Only kernels.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, kMinBatch>;
template <class T>
using Vector = hn::Vec<Tag<T>>;

template <class T>
HWY_INLINE Vector<T> load(Operand<T> operand, std::ptrdiff_t i) {
  return operand.lanes ? hn::Load(Tag<T>(), operand.lanes + i) : hn::Set(Tag<T>(), operand.uniform);
}

template <class T>
HWY_INLINE Vector<double> load_as_doubles(const T* values) {
  if constexpr (numeric::kIsDouble<T>) {
    return hn::Load(Tag<double>(), values);
  } else {
    return hn::PromoteTo(Tag<double>(), hn::Load(hn::Rebind<T, Tag<double>>(), values));
  }
}

template <class T>
HWY_INLINE int lane_count() {
  return static_cast<int>(hn::Lanes(Tag<T>()));
}

// The vectors of kMinBatch lanes. Working on them in step hides the latency of a long chain of instructions.
template <class T>
using Group = std::array<Vector<T>, kMinBatch / hn::MaxLanes(Tag<T>())>;

// A number with every bit set is a NaN.
template <class V>
HWY_INLINE V unless_nan(V a, V result) {
  return hn::Or(result, hn::VecFromMask(hn::DFromV<V>(), hn::IsNaN(a)));
}

template <class V>
HWY_INLINE V unless_nan(V a, V b, V result) {
  return unless_nan(a, unless_nan(b, result));
}

template <model::Op kOp, class V>
HWY_INLINE V apply(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
  using enum model::Op;
  const hn::DFromV<V> d;
  [[maybe_unused]] const V one = hn::Set(d, 1);
  [[maybe_unused]] const V nan = hn::Set(d, std::numeric_limits<hn::TFromV<V>>::quiet_NaN());
  if constexpr (kOp == kCopy) return a;
  if constexpr (kOp == kNegate) return hn::Neg(a);
  if constexpr (kOp == kAbs) return hn::Abs(a);
  if constexpr (kOp == kFloor) return hn::Floor(a);
  if constexpr (kOp == kSqrt) return hn::Sqrt(a);
  if constexpr (kOp == kAdd) return hn::Add(a, b);
  if constexpr (kOp == kSubtract) return hn::Sub(a, b);
  if constexpr (kOp == kMultiply) return hn::Mul(a, b);
  if constexpr (kOp == kDivide) return hn::Div(a, b);
  if constexpr (kOp == kTimes)
    return hn::IfThenZeroElse(hn::Or(hn::Eq(a, hn::Zero(d)), hn::Eq(b, hn::Zero(d))), hn::Mul(a, b));
  if constexpr (kOp == kMin) return unless_nan(a, b, hn::IfThenElse(hn::Lt(b, a), b, a));
  if constexpr (kOp == kMax) return unless_nan(a, b, hn::IfThenElse(hn::Lt(a, b), b, a));
  if constexpr (kOp == kLess) return unless_nan(a, b, hn::IfThenElseZero(hn::Lt(a, b), one));
  if constexpr (kOp == kLessEqual) return unless_nan(a, b, hn::IfThenElseZero(hn::Le(a, b), one));
  if constexpr (kOp == kEqual) return unless_nan(a, b, hn::IfThenElseZero(hn::Eq(a, b), one));
  if constexpr (kOp == kNotEqual) return unless_nan(a, b, hn::IfThenZeroElse(hn::Eq(a, b), one));
  if constexpr (kOp == kSelect) return unless_nan(a, hn::IfThenElse(hn::Eq(a, hn::Zero(d)), c, b));
  if constexpr (kOp == kRequire) return hn::IfThenElse(hn::Gt(hn::Abs(b), hn::Zero(d)), a, nan);
  if constexpr (kOp == kIndex) {
    const auto within = hn::And(hn::Le(one, a), hn::Le(a, b));
    return hn::IfThenElse(hn::And(within, hn::Eq(hn::Floor(a), a)), hn::Sub(a, one), nan);
  }
}

// The compiler drops the loads that the operation ignores, and takes the tests in `load` out of the loop.
template <class T, model::Op kOp>
void map_arithmetic(const Operands<T>& operands, T* out, int size) {
  const Operands<T> in = operands;  // A copy that `out` can't alias.
  HWY_UNROLL(4)
  for (std::ptrdiff_t i = 0; i < size; i += lane_count<T>()) {
    hn::Store(apply<kOp>(load(in.a, i), load(in.b, i), load(in.c, i)), Tag<T>(), out + i);
  }
}

// Lists of these give the operations that have a SIMD form. Batch runs any other by its scalar meaning.
template <class T>
struct KernelOf {
  model::Op op;
  typename Kernels<T>::Map kernel;
};

template <class T>
typename Kernels<T>::Map find_among(std::span<const KernelOf<T>> kernels, model::Op op) {
  const auto found = std::ranges::find(kernels, op, &KernelOf<T>::op);
  return found == kernels.end() ? nullptr : found->kernel;
}

template <class T, model::Op... kOps>
constexpr KernelOf<T> kMapsOf[] = {{kOps, map_arithmetic<T, kOps>}...};

template <class T>
typename Kernels<T>::Map find_arithmetic(model::Op op) {
  using enum model::Op;
  return find_among<T>(
      kMapsOf<T, kCopy, kNegate, kAbs, kFloor, kSqrt, kAdd, kSubtract, kMultiply, kDivide, kTimes, kMin, kMax,
              kLess, kLessEqual, kEqual, kNotEqual, kSelect, kRequire, kIndex>,
      op);
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
