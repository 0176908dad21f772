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

// Within 2 ulps, for a normal number above 0. It has Highway's polynomial, and half of its instructions.
template <class T>
HWY_INLINE Vector<T> log_of_ordinary(Vector<T> x) {
  constexpr int kFraction = std::numeric_limits<T>::digits - 1;
  const Tag<T> d;
  const hn::RebindToUnsigned<Tag<T>> du;
  const auto bits_of = [=](T number) HWY_ATTR { return hn::BitCast(du, hn::Set(d, number)); };
  const Vector<T> one = hn::Set(d, 1);

  // x = 2^power * near_one, with near_one within a factor of sqrt(2) of 1.
  const auto raised = hn::Add(hn::BitCast(du, x), hn::Sub(bits_of(1), bits_of(std::numbers::sqrt2_v<T> / 2)));
  const auto field = hn::ShiftRight<kFraction>(raised);
  const Vector<T> near_one =
      hn::BitCast(d, hn::Sub(hn::Add(hn::BitCast(du, x), bits_of(1)), hn::ShiftLeft<kFraction>(field)));
  constexpr T kShift = u64{1} << kFraction;
  const Vector<T> power = hn::Sub(hn::BitCast(d, hn::Or(field, bits_of(kShift))),
                                  hn::Set(d, kShift + (std::numeric_limits<T>::max_exponent - 1)));

  const Vector<T> rise = hn::Sub(near_one, one);
  const Vector<T> s = hn::Div(rise, hn::Add(near_one, one));
  const Vector<T> rest = hn::NegMulAdd(s, hn::Sub(rise, hn::impl::LogImpl<T>().LogPoly(d, s)), rise);
  return hn::MulAdd(power, hn::Set(d, std::numbers::ln2_v<T>), rest);
}

template <class T>
void draw_exponential(const Operands<T>& in, T* out, int size) {
  const Tag<T> d;
  const u32* words = in.words;
  const Vector<T> one = hn::Set(d, 1);
  for (int i = 0; i < size; i += lane_count<T>()) {
    const Vector<T> complement = uniforms<T>(words + i, ~u32{0});
    if constexpr (numeric::kIsDouble<T>) {
      hn::Store(hn::Neg(log_of_ordinary<T>(complement)), d, out + i);
    } else {
      const Vector<T> u = uniforms<T>(words + i, 0);
      const auto lower = hn::Lt(u, hn::Set(d, T{0.5}));
      const Vector<T> rest = hn::IfThenElse(lower, hn::Sub(one, u), complement);
      const Vector<T> lost = hn::IfThenElseZero(lower, hn::Sub(u, hn::Sub(one, rest)));
      hn::Store(hn::Sub(lost, log_of_ordinary<T>(rest)), d, out + i);
    }
  }
}

template <class T, int kTerms>
HWY_INLINE Group<T> evaluate(const T (&numerator)[kTerms], const T (&denominator)[kTerms],
                             const Group<T>& x) {
  const Tag<T> d;
  Group<T> above;
  Group<T> below;
  above.fill(hn::Set(d, numerator[kTerms - 1]));
  below.fill(hn::Set(d, denominator[kTerms - 1]));
  HWY_UNROLL(16)
  for (int term = kTerms - 2; term >= 0; --term) {
    for (std::size_t k = 0; k < x.size(); ++k) {
      above[k] = hn::MulAdd(above[k], x[k], hn::Set(d, numerator[term]));
      below[k] = hn::MulAdd(below[k], x[k], hn::Set(d, denominator[term]));
    }
  }
  for (std::size_t k = 0; k < x.size(); ++k) above[k] = hn::Div(above[k], below[k]);
  return above;
}

// One word in 500 lies in a tail. Those are redone afterwards, which keeps the main loop free of branches.
template <class T>
void draw_normal(const Operands<T>& in, T* out, int size) {
  static constexpr auto kFit =
      std::get<numeric::kIsDouble<T>>(std::pair(float_normal_fit(), double_normal_fit()));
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
    const Group<T> ratio = evaluate(kFit.centre_above, kFit.centre_below, q);
    for (int k = 0; k < std::ssize(x); ++k) {
      const int i = start + k * lane_count<T>();
      const auto in_tail = hn::Lt(q[k], hn::Set(d, T{kNormalTailBelow}));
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
