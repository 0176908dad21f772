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
HWY_INLINE Vector<T> horner(const Polynomial<T, kTerms>& polynomial, Vector<T> x) {
  Vector<T> sum = hn::Set(Tag<T>(), polynomial.coefficient[kTerms - 1]);
  for (int i = kTerms - 2; i >= 0; --i)
    sum = hn::MulAdd(sum, x, hn::Set(Tag<T>(), polynomial.coefficient[i]));
  return sum;
}

// One word in 500 lies in a tail. Those are redone afterwards, which keeps the main loop free of branches.
template <class T>
void draw_normal(const Operands<T>& in, T* out, int size) {
  static constexpr auto kFit = fits::normal_centre(T{});
  const Tag<T> d;
  const u32* words = in.words;
  int vectors_with_tails[kMaxBatch];
  int count = 0;
  for (int i = 0; i < size; i += lane_count<T>()) {
    const Vector<T> x = signed_centres<T>(words + i, kTopBit);
    const Vector<T> outside = hn::Abs(signed_centres<T>(words + i, 0));
    const Vector<T> q =
        numeric::kIsDouble<T> ? hn::NegMulAdd(x, x, hn::Set(d, 1)) : hn::MulAdd(outside, hn::Abs(x), outside);
    const auto in_tail = hn::Lt(q, hn::Set(d, T{fits::kNormalTailBelow}));
    const Vector<T> z = hn::Mul(x, hn::Div(horner(kFit.numerator, q), horner(kFit.denominator, q)));
    hn::Store(hn::IfThenZeroElse(in_tail, z), d, out + i);  // No word's quantile is 0.
    vectors_with_tails[count] = i;
    count += hn::AllFalse(d, in_tail) ? 0 : 1;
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
