// Kernels in which each lane goes its own way. Only kernels.cc includes this, once for each target.

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

template <class T>
void gather(const double* values, const T* indices, T* out, int size) {
  const Tag<double> d;
  const hn::Rebind<T, Tag<double>> narrow;
  const hn::RebindToSigned<Tag<double>> integers;
  const Vector<double> shift = hn::Set(d, 0x1p52);  // Adding it leaves a whole number in the low bits.
  for (int i = 0; i < size; i += lane_count<double>()) {
    const Vector<double> index = load_as_doubles(indices + i);
    const auto valid = hn::Eq(index, index);
    const auto cells =
        hn::BitCast(integers, hn::IfThenElseZero(valid, hn::Xor(hn::Add(index, shift), shift)));
    const Vector<double> found = hn::IfThenElse(valid, hn::GatherIndex(d, values, cells), index);
    if constexpr (numeric::kIsDouble<T>) {
      hn::Store(found, d, out + i);
    } else {
      hn::Store(hn::DemoteTo(narrow, found), narrow, out + i);
    }
  }
}

template <class T>
void mark_nonzero(const T* values, int size, u64* bits) {
  const Tag<T> d;
  // Whole bytes go straight to memory. GCC 12 may spill an AVX-512 mask as a byte, and reload it as a word.
  if constexpr (hn::MaxLanes(Tag<T>()) % 8 == 0) {
    bits[(size - 1) / 64] = 0;
    for (int i = 0; i < size; i += lane_count<T>()) {
      const auto nonzero = hn::Not(hn::Eq(hn::Load(d, values + i), hn::Zero(d)));
      hn::StoreMaskBits(d, nonzero, reinterpret_cast<std::uint8_t*>(bits) + i / 8);
    }
    return;
  }
  for (int start = 0; start < size; start += 64) {
    u64 word = 0;
    for (int i = start; i < std::min(start + 64, size); i += kMinBatch) {
      u64 zeros = 0;
      for (int lane = 0; lane < kMinBatch; lane += lane_count<T>()) {
        std::uint8_t some[8] = {};
        hn::StoreMaskBits(d, hn::Eq(hn::Load(d, values + i + lane), hn::Zero(d)), some);
        zeros |= (some[0] | u64{some[1]} << 8) << lane;
      }
      word |= (zeros ^ ((1U << kMinBatch) - 1)) << (i - start);
    }
    bits[start / 64] = word;
  }
}

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
