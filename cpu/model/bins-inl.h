// Counts a batch's values into bins, as Binning::add does. Only kernels.cc includes this, once for each
// target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

template <class T>
HWY_INLINE Vector<double> load_as_doubles(const T* values) {
  if constexpr (numeric::kIsDouble<T>) {
    return hn::Load(Tag<double>(), values);
  } else {
    return hn::PromoteTo(Tag<double>(), hn::Load(hn::Rebind<T, Tag<double>>(), values));
  }
}

template <class T>
void count_evenly(const T* values, int count, EvenRule rule, u32 bins, u64* counts) {
  const Tag<double> d;
  const hn::Rebind<std::int32_t, Tag<double>> narrow;
  HWY_ALIGN_MAX std::int32_t places[kMaxBatch];  // From -1.
  for (int i = 0; i < count; i += lane_count<double>()) {
    const Vector<double> value = load_as_doubles(values + i);
    const Vector<double> raised = hn::MulAdd(hn::Abs(value), hn::Set(d, rule.slack), value);
    const Vector<double> distance = hn::Sub(raised, hn::Set(d, rule.low));
    Vector<double> place = hn::Mul(distance, hn::Set(d, rule.scale));
    place = hn::Min(hn::IfThenElseZero(hn::Gt(place, hn::Zero(d)), place), hn::Set(d, bins - 3.0));
    place = hn::IfThenElse(hn::Ge(distance, hn::Zero(d)), place, hn::Set(d, -1));
    place = hn::IfThenElse(hn::Gt(value, hn::Set(d, rule.top)), hn::Set(d, bins - 2.0), place);
    hn::Store(hn::DemoteTo(narrow, place), narrow, places + i);
  }
  HWY_UNROLL(4)
  for (int i = 0; i < count; ++i) ++counts[places[i] + 1];
}

// The rule's three values are the pilot's, so they are exact in its precision.
template <class T>
Sifted sift(const T* values, int count, QuantileRule rule, T* near) {
  const Tag<T> d;
  const hn::RebindToSigned<Tag<T>> integers;
  const Vector<T> low = hn::Set(d, static_cast<T>(rule.near_low));
  const Vector<T> high = hn::Set(d, static_cast<T>(rule.near_high));
  const Vector<T> centre = hn::Set(d, static_cast<T>(rule.centre));
  auto below = hn::Zero(integers);
  auto at_centre = hn::Zero(integers);
  const auto count_in = [&](auto& total, auto mask) {
    total = hn::Sub(total, hn::BitCast(integers, hn::VecFromMask(d, mask)));
  };
  Sifted sifted;
  for (int i = 0; i < count; i += lane_count<T>()) {
    const Vector<T> value = hn::Load(d, values + i);
    const auto is_below = hn::Lt(value, low);
    const auto is_centre = hn::Eq(value, centre);
    count_in(below, is_below);
    count_in(at_centre, is_centre);
    const auto is_counted = hn::Or(hn::Or(is_below, is_centre), hn::Gt(value, high));
    if (HWY_UNLIKELY(!hn::AllTrue(d, is_counted)))
      sifted.near += static_cast<int>(hn::CompressStore(value, hn::Not(is_counted), d, near + sifted.near));
  }
  sifted.below = static_cast<int>(hn::GetLane(hn::SumOfLanes(integers, below)));
  sifted.at_centre = static_cast<int>(hn::GetLane(hn::SumOfLanes(integers, at_centre)));
  return sifted;
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
