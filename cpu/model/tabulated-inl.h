// core/distributions/draw_table.h on a batch. Only kernels.cc includes this, once for each target, after
// draws-inl.h.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

template <class T>
void follow_curve(DrawTable table, const u32* words, T* out, int size) {
  std::transform(words, words + size, out,
                 [table](u32 word) { return static_cast<T>(look_up_draw(table, word)); });
}

#else

// look_up_curve up to its polynomial: each word's piece, and its distance from that piece's inner end.
HWY_INLINE void find_pieces(const u32* curve, const u32* words, u64* pieces, double* steps, int size) {
  const Tag<double> d;
  const Tag<u64> du;
  const Tag<std::int64_t> di;
  const auto* octaves = reinterpret_cast<const u64*>(curve);
  for (int i = 0; i < size; i += lane_count<double>()) {
    const Vector<double> x = signed_centres<double>(words + i, 0);
    const Vector<u64> high = hn::ShiftRight<32>(hn::BitCast(du, x));
    const Vector<u64> number = hn::Or(hn::And(hn::ShiftRight<kExponentShift>(high), hn::Set(du, 31)),
                                      hn::And(hn::ShiftRight<26>(high), hn::Set(du, 32)));
    const Vector<u64> octave = hn::GatherIndex(du, octaves, hn::BitCast(di, number));
    const Vector<u64> shift = hn::And(octave, hn::Set(du, 31));
    const Vector<u64> leading = hn::Shr(high, shift);
    const Vector<u64> inner = hn::ShiftLeft<32>(hn::Shl(hn::Add(leading, hn::Set(du, 1)), shift));
    hn::Store(hn::Add(leading, hn::ShiftRight<32>(octave)), du, pieces + i);
    hn::Store(hn::Sub(x, hn::BitCast(d, inner)), d, steps + i);
  }
}

// A pair of coefficients from every other piece. Such loads take far less time than gathers.
template <class D>
HWY_INLINE hn::Vec<D> load_pairs(D d, const u32* curve, const u64* pieces, int term) {
  if constexpr (hn::MaxLanes(D()) == 2) {
    return hn::LoadU(d, reinterpret_cast<const double*>(curve_piece(curve, low_word(*pieces))) + term);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_pairs(half, curve, pieces + hn::Lanes(half), term),
                       load_pairs(half, curve, pieces, term));
  }
}

template <class T>
void follow_curve(DrawTable table, const u32* words, T* out, int size) {
  const Tag<double> d;
  const u32* curve = table.body;
  HWY_ALIGN_MAX u64 pieces[kMaxBatch];
  HWY_ALIGN_MAX double steps[kMaxBatch];
  find_pieces(curve, words, pieces, steps, size);
  for (int i = 0; i < size; i += lane_count<double>()) {
    const Vector<double> step = hn::Load(d, steps + i);
    Vector<double> sum = hn::Zero(d);
    HWY_UNROLL(3)
    for (int term = kCurveTerms - 2; term >= 0; term -= 2) {
      const Vector<double> even = load_pairs(d, curve, pieces + i, term);
      const Vector<double> odd = load_pairs(d, curve, pieces + i + 1, term);
      sum = hn::MulAdd(sum, step, hn::InterleaveUpper(d, even, odd));
      sum = hn::MulAdd(sum, step, hn::InterleaveLower(d, even, odd));
    }
    if (table.kind == kWholeCurveTable) sum = hn::Add(hn::Set(d, table.origin), hn::Floor(sum));
    if constexpr (numeric::kIsDouble<T>) {
      hn::Store(sum, d, out + i);
    } else {
      const hn::Rebind<float, Tag<double> > narrow;
      hn::Store(hn::DemoteTo(narrow, sum), narrow, out + i);
    }
  }
}

#endif

template <class T>
void look_up_counts(DrawTable table, const u32* words, T* out, int size) {
  const Tag<u32> du;
  const Tag<std::int32_t> di;
  const CountTable counts = count_table(table.body);
  const auto shift = static_cast<int>(counts.shift);
  HWY_ALIGN_MAX std::int32_t steps[kMaxBatch];  // Above the lowest count.
  for (int start = 0; start < size; start += lane_count<u32>()) {
    const Vector<u32> word = hn::Load(du, words + start);
    const auto cell = hn::BitCast(di, hn::ShiftRightSame(word, shift));
    const Vector<u32> sum = hn::Add(word, hn::GatherIndex(du, counts.guide, cell));
    hn::Store(hn::BitCast(di, hn::ShiftRightSame(sum, shift)), di, steps + start);
    if (HWY_LIKELY(hn::AllFalse(di, hn::Lt(hn::BitCast(di, sum), hn::Zero(di))))) continue;
    for (int i = start; i < start + lane_count<u32>(); ++i)
      steps[i] = static_cast<std::int32_t>(look_up_count(counts, words[i]) - counts.lowest);
  }
  const double lowest = table.origin + counts.lowest;
  for (int i = 0; i < size; ++i) out[i] = static_cast<T>(lowest + steps[i]);
}

template <class T>
void look_up(DrawTable table, const u32* words, T* out, int size) {
  (table.kind == kCountsTable ? look_up_counts<T> : follow_curve<T>)(table, words, out, size);
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
