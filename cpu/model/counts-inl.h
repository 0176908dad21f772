// Draws of counts whose arguments differ between samples. Only kernels.cc includes this, once for each
// target, after draws-inl.h.
//
// Where the mean is small, the lanes add up probabilities together, as count_by_adding does. The other lanes
// then take the scalar quantile.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

#ifdef MCPI_DOUBLE_PREFIX

using Doubles = Vector<double>;

HWY_INLINE Doubles all(double number) { return hn::Set(Tag<double>(), number); }

// What is needed to add up a distribution's probabilities. See CountRatio.
struct CountSeries {
  hn::Mask<Tag<double>> is_short;  // Where its arguments are legal, and its mean is small.
  Doubles log_mass_of_zero;
  Doubles first;
  Doubles change;
};

inline constexpr double kAddBelowMean = 32;

HWY_INLINE hn::Mask<Tag<double>> is_within(Doubles x, double low, double high) {
  return hn::And(hn::Ge(x, all(low)), hn::Le(x, all(high)));
}

HWY_INLINE CountSeries poisson_series(Doubles mean, Doubles /*b*/) {
  return {is_within(mean, 0, kAddBelowMean), hn::Neg(mean), mean, all(0)};
}

HWY_INLINE CountSeries binomial_series(Doubles n, Doubles p) {
  const auto is_whole = hn::And(is_within(n, 0, kMaxTrials), hn::Eq(n, hn::Floor(n)));
  const auto is_small = hn::And(is_within(p, 0, 0.5), hn::Le(hn::Mul(n, p), all(kAddBelowMean)));
  const Doubles q = hn::Sub(all(1), p);
  const Doubles odds = hn::Div(p, q);
  // log1p(-p): what q rounded away is put back, over q.
  const Doubles lost = hn::Sub(hn::Sub(all(1), q), p);
  const Doubles log_q = hn::Add(log_of_ordinary<double>(q), hn::MulAdd(lost, odds, lost));
  return {hn::And(is_whole, is_small), hn::Mul(n, log_q), hn::Mul(n, odds), hn::Neg(odds)};
}

// Gives NaN where it has no count.
HWY_INLINE Doubles count_by_adding(const CountSeries& series, Doubles u) {
  Doubles term = any_exp<double>(hn::IfThenElseZero(series.is_short, series.log_mass_of_zero));
  Doubles shortfall = hn::Sub(u, term);
  Doubles count = all(0);
  auto going = hn::And(series.is_short, hn::Gt(shortfall, all(0)));
  for (int k = 0; k < kMostAddedCounts && !hn::AllFalse(Tag<double>(), going); ++k) {
    term = hn::Mul(term, hn::MulAdd(all(k), series.change, series.first));
    count = hn::IfThenElse(going, all(k + 1), count);
    shortfall = hn::MulSub(shortfall, all(k + 1), term);
    going = hn::And(going, hn::Gt(shortfall, all(0)));
  }
  return hn::IfThenElse(hn::AndNot(going, series.is_short), count, all(numeric::not_a_number()));
}

template <class T, model::Op kOp, CountSeries (*kSeries)(Doubles, Doubles)>
void draw_counts(const CountOperands<T>& in, T* out, int size) {
  const auto quantile = info(kOp).quantile;
  const auto load_exactly = [](const ExactOperand<T>& operand, int i) HWY_ATTR {
    return operand.lanes ? load_as_doubles(operand.lanes + i) : all(operand.uniform);
  };
  HWY_ALIGN_MAX double counts[kMaxBatch];
  for (int i = 0; i < size; i += lane_count<double>()) {
    const CountSeries series = kSeries(load_exactly(in.a, i), load_exactly(in.b, i));
    hn::Store(count_by_adding(series, uniforms<double>(in.words + i, 0)), Tag<double>(), counts + i);
  }
  for (int i = 0; i < size; ++i)
    out[i] = static_cast<T>(std::isnan(counts[i]) ? quantile(in.a[i], in.b[i], in.words[i]) : counts[i]);
}

template <class T>
typename Kernels<T>::DrawCounts find_counts(model::Op op) {
  using enum model::Op;
  if (op == kDrawPoisson) return draw_counts<T, kDrawPoisson, poisson_series>;
  return op == kDrawBinomial ? draw_counts<T, kDrawBinomial, binomial_series> : nullptr;
}

#else

template <class T>
typename Kernels<T>::DrawCounts find_counts(model::Op /*op*/) {
  return nullptr;
}

#endif

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
