// core/distributions.h on a batch. Only kernels.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

inline constexpr u32 kTopBit = 0x80000000;

template <class T>
HWY_INLINE auto load_words(const u32* words, u32 flip) {
  const hn::Rebind<u32, Tag<T>> d;
  return hn::Xor(hn::Load(d, words), hn::Set(d, flip));
}

template <class T>
HWY_INLINE Vector<T> signed_centres(const u32* words, u32 flip) {
  const Tag<T> d;
  const auto integers = hn::BitCast(hn::Rebind<std::int32_t, Tag<T>>(), load_words<T>(words, flip));
  if constexpr (numeric::kIsDouble<T>) {
    return hn::MulAdd(hn::PromoteTo(d, integers), hn::Set(d, 0x1p-31), hn::Set(d, 0x1p-32));
  } else {
    return hn::MulAdd(hn::ConvertTo(d, integers), hn::Set(d, 0x1p-31f), hn::Set(d, 0x1p-32f));
  }
}

template <class T>
HWY_INLINE Vector<T> uniforms(const u32* words, u32 flip) {
  const Tag<T> d;
  if constexpr (numeric::kIsDouble<T>) {
    return hn::MulAdd(signed_centres<T>(words, flip ^ kTopBit), hn::Set(d, 0.5), hn::Set(d, 0.5));
  } else {
    const Vector<T> whole = hn::ConvertTo(d, load_words<T>(words, flip));
    return hn::Min(hn::MulAdd(whole, hn::Set(d, 0x1p-32f), hn::Set(d, 0x1p-33f)),
                   hn::Set(d, kLargestFloatBelowOne));
  }
}

template <class T, u32 kFlip>
void draw_uniform(const Operands<T>& in, T* out, int size) {
  const u32* words = in.words;
  for (int i = 0; i < size; i += lane_count<T>()) hn::Store(uniforms<T>(words + i, kFlip), Tag<T>(), out + i);
}

template <class T>
void draw_exponential(const Operands<T>& in, T* out, int size) {
  const Tag<T> d;
  const auto take_logarithms = find_function<T>(model::Op::kLog);
  if (!take_logarithms) {
    std::transform(in.words, in.words + size, out, standard_exponential<T>);
    return;
  }
  if constexpr (numeric::kIsDouble<T>) {  // 1 - u is exact.
    draw_uniform<T, ~u32{0}>(in, out, size);
    take_logarithms({{out}}, out, size);
    map_arithmetic<T, model::Op::kNegate>({{out}}, out, size);
    return;
  }
  HWY_ALIGN_MAX T lost[kMaxBatch];
  const Vector<T> one = hn::Set(d, 1);
  for (int i = 0; i < size; i += lane_count<T>()) {
    const Vector<T> u = uniforms<T>(in.words + i, 0);
    const auto lower = hn::Lt(u, hn::Set(d, T{0.5}));
    const Vector<T> rest = hn::IfThenElse(lower, hn::Sub(one, u), uniforms<T>(in.words + i, ~u32{0}));
    hn::Store(rest, d, out + i);
    hn::Store(hn::IfThenElseZero(lower, hn::Sub(u, hn::Sub(one, rest))), d, lost + i);
  }
  take_logarithms({{out}}, out, size);
  map_arithmetic<T, model::Op::kSubtract>({{lost}, {out}}, out, size);
}

template <class T, int kTerms>
HWY_INLINE Group<T> evaluate(const Rational<T, kTerms>& fit, const Group<T>& x) {
  const Tag<T> d;
  Group<T> above;
  Group<T> below;
  above.fill(hn::Set(d, fit.numerator.coefficient[kTerms - 1]));
  below.fill(hn::Set(d, fit.denominator.coefficient[kTerms - 1]));
  HWY_UNROLL(16)
  for (int term = kTerms - 2; term >= 0; --term) {
    for (std::size_t k = 0; k < x.size(); ++k) {
      above[k] = hn::MulAdd(above[k], x[k], hn::Set(d, fit.numerator.coefficient[term]));
      below[k] = hn::MulAdd(below[k], x[k], hn::Set(d, fit.denominator.coefficient[term]));
    }
  }
  for (std::size_t k = 0; k < x.size(); ++k) above[k] = hn::Div(above[k], below[k]);
  return above;
}

// One word in 500 lies in a tail. Those are redone afterwards, which keeps the main loop free of branches.
template <class T>
void draw_normal(const Operands<T>& in, T* out, int size) {
  static constexpr auto kFit = fits::normal_centre(T{});
  const Tag<T> d;
  const u32* words = in.words;
  int vectors_with_tails[kMaxBatch];
  int count = 0;
  for (int start = 0; start < size; start += kMinBatch) {
    Group<T> x;
    Group<T> q;
    for (int k = 0; k < std::ssize(x); ++k) {
      const int i = start + k * lane_count<T>();
      const Vector<T> outside = hn::Abs(signed_centres<T>(words + i, 0));
      x[k] = signed_centres<T>(words + i, kTopBit);
      q[k] = numeric::kIsDouble<T> ? hn::NegMulAdd(x[k], x[k], hn::Set(d, 1))
                                   : hn::MulAdd(outside, hn::Abs(x[k]), outside);
    }
    const Group<T> ratio = evaluate(kFit, q);
    for (int k = 0; k < std::ssize(x); ++k) {
      const int i = start + k * lane_count<T>();
      const auto in_tail = hn::Lt(q[k], hn::Set(d, T{fits::kNormalTailBelow}));
      hn::Store(hn::IfThenZeroElse(in_tail, hn::Mul(x[k], ratio[k])), d,
                out + i);  // No word's quantile is 0.
      vectors_with_tails[count] = i;
      count += hn::AllFalse(d, in_tail) ? 0 : 1;
    }
  }
  for (const int start : std::span(vectors_with_tails, count)) {
    for (int i = start; i < start + lane_count<T>(); ++i) {
      if (out[i] == 0) out[i] = standard_normal<T>(words[i]);
    }
  }
}

template <class T>
typename Kernels<T>::Map find_draw(model::Op op) {
  using enum model::Op;
  static constexpr KernelOf<T> kDraws[] = {
      {kDrawUniform, draw_uniform<T, 0>},
      {kDrawComplement, draw_uniform<T, ~u32{0}>},
      {kDrawNormal, draw_normal<T>},
      {kDrawExponential, draw_exponential<T>},
  };
  return find_among<T>(kDraws, op);
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
