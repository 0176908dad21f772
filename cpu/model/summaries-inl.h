// The Moments of a batch. Only kernels.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// A sum over kMinBatch logical lanes, so that its order is the same for any width of vector.
class LaneSum {
 public:
  static constexpr int kWidth = hn::MaxLanes(Tag<double>());

  HWY_INLINE LaneSum() { sums_.fill(hn::Zero(Tag<double>())); }

  // Adds to the lanes from `lane`, a multiple of kWidth.
  HWY_INLINE void add(int lane, Vector<double> terms) {
    sums_[lane / kWidth] = hn::Add(sums_[lane / kWidth], terms);
  }

  HWY_INLINE double total() const {
    HWY_ALIGN_MAX double lanes[kMinBatch];
    for (int lane = 0; lane < kMinBatch; lane += kWidth)
      hn::Store(sums_[lane / kWidth], Tag<double>(), lanes + lane);
    for (int half = kMinBatch / 2; half > 0; half /= 2) {
      for (int i = 0; i < half; ++i) lanes[i] += lanes[i + half];
    }
    return lanes[0];
  }

 private:
  Group<double> sums_;
};

HWY_INLINE int padded(int count) { return static_cast<int>(divide_up(count, kMinBatch)) * kMinBatch; }

// The counts, min and max of values that are padded with copies of the first.
HWY_INLINE Moments survey(const double* values, int count) {
  const Tag<double> d;
  Group<double> mins;
  mins.fill(hn::Set(d, values[0]));
  Group<double> maxes = mins;
  u64 zeros = 0;
  for (const double* row = values; row < values + count; row += kMinBatch) {
    for (std::size_t k = 0; k < mins.size(); ++k) {
      const Vector<double> v = hn::Load(d, row + k * LaneSum::kWidth);
      mins[k] = hn::Min(mins[k], v);
      maxes[k] = hn::Max(maxes[k], v);
      zeros += hn::CountTrue(d, hn::Eq(v, hn::Zero(d)));
    }
  }
  Vector<double> min = mins[0];
  Vector<double> max = maxes[0];
  for (std::size_t k = 1; k < mins.size(); ++k) {
    min = hn::Min(min, mins[k]);
    max = hn::Max(max, maxes[k]);
  }
  if (values[0] == 0) zeros -= padded(count) - count;
  // Adding 0 settles the sign of a zero, which depends on the order of comparisons.
  return {static_cast<u64>(count), count - zeros, kAllFinite, hn::GetLane(hn::MinOfLanes(d, min)) + 0.0,
          hn::GetLane(hn::MaxOfLanes(d, max)) + 0.0};
}

// The values as doubles, padded with copies of the first: where they lie if they are so already, or in
// `room`.
template <class T>
HWY_INLINE const double* as_padded_doubles(const T* values, int count, double* room) {
  if constexpr (numeric::kIsDouble<T>) {
    if (count == padded(count)) return values;
  }
  std::copy_n(values, count, room);
  std::fill(room + count, room + padded(count), values[0]);
  return room;
}

template <class T>
BatchMoments summarize(const T* values, u64 first, int count, double* deviations) {
  const Tag<double> d;
  const double* const doubles = as_padded_doubles(values, count, deviations);
  const Moments moments = survey(doubles, count);
  const double scale = inverse_of_unit(moments.unit());
  const double shift = values[0] * scale;
  LaneSum sum;
  LaneSum squares;
  for (int row = 0; row < count; row += kMinBatch) {
    for (int lane = 0; lane < kMinBatch; lane += LaneSum::kWidth) {
      const auto deviation =
          hn::Sub(hn::Mul(hn::Load(d, doubles + row + lane), hn::Set(d, scale)), hn::Set(d, shift));
      hn::Store(deviation, d, deviations + row + lane);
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
