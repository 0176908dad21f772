// The Moments of a batch. Only kernels.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// A sum over kMinBatch logical lanes, so that its order is the same for any width of vector.
class LaneSum {
 public:
  static constexpr int kWidth = hn::MaxLanes(Tag<double>());

  // Adds to the lanes from `lane`, a multiple of kWidth.
  HWY_INLINE void add(int lane, Vector<double> terms) {
    hn::Store(hn::Add(hn::Load(Tag<double>(), lanes_ + lane), terms), Tag<double>(), lanes_ + lane);
  }

  // May be called only once.
  HWY_INLINE double total() {
    for (int half = kMinBatch / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) lanes_[i] += lanes_[i + half];
    }
    return lanes_[0];
  }

 private:
  HWY_ALIGN_MAX double lanes_[kMinBatch] = {};
};

HWY_INLINE int padded(int count) { return static_cast<int>(divide_up(count, kMinBatch)) * kMinBatch; }

// The counts, min and max of values that are padded with copies of the first.
HWY_INLINE Moments survey(const double* values, int count) {
  const Tag<double> d;
  Vector<double> min = hn::Set(d, values[0]);
  Vector<double> max = min;
  u64 zeros = 0;
  for (int i = 0; i < padded(count); i += LaneSum::kWidth) {
    const Vector<double> v = hn::Load(d, values + i);
    min = hn::Min(min, v);
    max = hn::Max(max, v);
    zeros += hn::CountTrue(d, hn::Eq(v, hn::Zero(d)));
  }
  if (values[0] == 0) zeros -= padded(count) - count;
  // Adding 0 settles the sign of a zero, which depends on the order of comparisons.
  return {static_cast<u64>(count), count - zeros, kAllFinite, hn::GetLane(hn::MinOfLanes(d, min)) + 0.0,
          hn::GetLane(hn::MaxOfLanes(d, max)) + 0.0};
}

template <class T>
BatchMoments summarize(const T* values, u64 first, int count, double* deviations) {
  const Tag<double> d;
  std::copy_n(values, count, deviations);
  std::fill(deviations + count, deviations + padded(count), values[0]);

  const Moments moments = survey(deviations, count);
  const double scale = inverse_of_unit(moments.unit());
  const double shift = values[0] * scale;
  LaneSum sum;
  LaneSum squares;
  for (double* row = deviations; row < deviations + count; row += kMinBatch) {
    for (int lane = 0; lane < kMinBatch; lane += LaneSum::kWidth) {
      const auto deviation = hn::Sub(hn::Mul(hn::Load(d, row + lane), hn::Set(d, scale)), hn::Set(d, shift));
      hn::Store(deviation, d, row + lane);
      sum.add(lane, deviation);
      squares.add(lane, hn::Mul(deviation, deviation));
    }
  }
  const ShiftedSums sums = {moments.unit(), shift, sum.total(), squares.total()};
  if (std::isfinite(sums.sum)) return {with_sums(moments, sums), sums};

  const T* culprit = std::find_if(values, values + count, [](T value) { return !std::isfinite(value); });
  return {not_finite_moments(count, first + (culprit - values)), sums};
}

inline double sum_products(const double* x, const double* y, int count) {
  const Tag<double> d;
  LaneSum sum;
  for (int row = 0; row < count; row += kMinBatch) {
    for (int lane = 0; lane < kMinBatch; lane += LaneSum::kWidth) {
      sum.add(lane, hn::Mul(hn::Load(d, x + row + lane), hn::Load(d, y + row + lane)));
    }
  }
  return sum.total();
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
