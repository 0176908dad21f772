// Counts a batch's values into bins, as Binning::add does. Only kernels.cc includes this, once for each
// target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

// The values must be whole numbers that fit.
HWY_INLINE void store_as_integers(Vector<double> values, std::int32_t* to) {
  const hn::Rebind<std::int32_t, Tag<double>> narrow;
  hn::Store(hn::DemoteTo(narrow, values), narrow, to);
}

template <class T>
void place_evenly(const T* values, int count, EvenRule rule, u32 bins, u32* places) {
  const Tag<double> d;
  for (int i = 0; i < count; i += lane_count<double>()) {
    const Vector<double> value = load_as_doubles(values + i);
    const Vector<double> raised = hn::MulAdd(hn::Abs(value), hn::Set(d, rule.slack), value);
    const Vector<double> distance = hn::Sub(raised, hn::Set(d, rule.low));
    Vector<double> place = hn::Mul(distance, hn::Set(d, rule.scale));
    place = hn::Min(hn::IfThenElseZero(hn::Gt(place, hn::Zero(d)), place), hn::Set(d, bins - 3.0));
    place = hn::IfThenElse(hn::Ge(distance, hn::Zero(d)), place, hn::Set(d, -1));
    place = hn::IfThenElse(hn::Gt(value, hn::Set(d, rule.top)), hn::Set(d, bins - 2.0), place);
    store_as_integers(hn::Add(hn::Trunc(place), hn::Set(d, 1)), reinterpret_cast<std::int32_t*>(places + i));
  }
}

// As FixedSum::add. A term that is too small for the lowest limbs gets leading zeros, where that gives fewer
// digits.
template <int kFractionLimbs, int kLimbs, int kDigits>
HWY_INLINE void cut(FixedSum<kFractionLimbs, kLimbs, kDigits> sum, Vector<double> term,
                    FixedTerms<kDigits>& terms, int at) {
  using Sum = decltype(sum);
  const Tag<double> d;
  const Tag<u64> du;
  const Vector<double> shift = hn::Set(d, 0x1p52);  // With it added, a whole number lies in the low bits.
  const Vector<u64> field = hn::ShiftRight<52>(hn::BitCast(du, hn::Abs(term)));
  const Vector<double> exponent = hn::Sub(hn::Or(hn::BitCast(d, field), shift), hn::Set(d, 0x1p52 + 1023));
  const Vector<double> limb =
      hn::MulAdd(exponent, hn::Set(d, 1.0 / Sum::kBits), hn::Set(d, kFractionLimbs + 0.5 / Sum::kBits));
  const Vector<double> top = hn::Clamp(hn::Floor(limb), hn::Set(d, kDigits - 1), hn::Set(d, Sum::kLimbs - 1));
  store_as_integers(top, terms.top + at);

  const Vector<double> power =
      hn::NegMulAdd(top, hn::Set(d, Sum::kBits), hn::Set(d, 0x1p52 + 1023 + Sum::kBits * kFractionLimbs));
  Vector<double> rest = hn::Mul(term, hn::BitCast(d, hn::ShiftLeft<52>(hn::BitCast(du, power))));
  for (std::int32_t* digits : terms.digits) {
    const Vector<double> digit = hn::Trunc(rest);
    store_as_integers(digit, digits + at);
    rest = hn::Mul(hn::Sub(rest, digit), hn::Set(d, 1 << Sum::kBits));
  }
}

template <class T>
void cut_weights(const T* weights, int count, double scale, WeightTerms& terms) {
  const Tag<double> d;
  const Vector<double> largest = hn::Set(d, kLargestBinWeight);
  for (int i = 0; i < count; i += lane_count<double>()) {
    const Vector<double> weight = load_as_doubles(weights + i);
    const Vector<double> raw = hn::Mul(weight, hn::Set(d, scale));
    const Vector<double> within =
        hn::Max(hn::IfThenElse(hn::Lt(raw, largest), raw, largest), hn::Neg(largest));
    const Vector<double> scaled = hn::IfThenElseZero(hn::Gt(hn::Abs(weight), hn::Zero(d)), within);
    cut(WeightSum(), scaled, terms.weights, i);
    cut(SquareSum(), hn::Mul(scaled, scaled), terms.squares, i);
  }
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
