// Elementary functions on a batch, from glibc's libmvec. Only kernels.cc includes this, once for each target.
//
// They are within 4 ulps, and hand special arguments to the scalar library. Highway's own are fewer, and
// hold only on part of the range, so only its exp is used here.

// Symbols are named by the x86 vector function ABI: a letter for the instruction set, and the lane count.
// The vectors' width chooses them, since each release of Highway may name more targets of a width.
#undef MCPI_DOUBLE_PREFIX
#undef MCPI_FLOAT_PREFIX
#if MCPI_HAS_LIBMVEC && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
#if HWY_MAX_BYTES == 64
#define MCPI_DOUBLE_PREFIX "_ZGVeN8"
#define MCPI_FLOAT_PREFIX "_ZGVeN16"
#elif HWY_MAX_BYTES == 32
#define MCPI_DOUBLE_PREFIX "_ZGVdN4"
#define MCPI_FLOAT_PREFIX "_ZGVdN8"
#else
#define MCPI_DOUBLE_PREFIX "_ZGVbN2"
#define MCPI_FLOAT_PREFIX "_ZGVbN4"
#endif
#endif

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

#ifdef MCPI_DOUBLE_PREFIX

// Not in an anonymous namespace: they are defined elsewhere, under the names in quotes.
namespace libmvec {

using Doubles = decltype(Vector<double>::raw);
using Floats = decltype(Vector<float>::raw);

#define MCPI_UNARY(name, ...)                                           \
  __VA_ARGS__ Doubles name(Doubles) asm(MCPI_DOUBLE_PREFIX "v_" #name); \
  __VA_ARGS__ Floats name(Floats) asm(MCPI_FLOAT_PREFIX "v_" #name "f")
#define MCPI_BINARY(name, ...)                                                    \
  __VA_ARGS__ Doubles name(Doubles, Doubles) asm(MCPI_DOUBLE_PREFIX "vv_" #name); \
  __VA_ARGS__ Floats name(Floats, Floats) asm(MCPI_FLOAT_PREFIX "vv_" #name "f")

MCPI_BINARY(pow);
MCPI_UNARY(exp);
MCPI_UNARY(log);
MCPI_UNARY(sin);
MCPI_UNARY(cos);

// These came with glibc 2.35. They are weak, so that a build for an older one uses them wherever they exist.
MCPI_BINARY(atan2, [[gnu::weak]]);
MCPI_BINARY(hypot, [[gnu::weak]]);
MCPI_UNARY(cbrt, [[gnu::weak]]);
MCPI_UNARY(expm1, [[gnu::weak]]);
MCPI_UNARY(log1p, [[gnu::weak]]);
MCPI_UNARY(log2, [[gnu::weak]]);
MCPI_UNARY(log10, [[gnu::weak]]);
MCPI_UNARY(tan, [[gnu::weak]]);
MCPI_UNARY(asin, [[gnu::weak]]);
MCPI_UNARY(acos, [[gnu::weak]]);
MCPI_UNARY(atan, [[gnu::weak]]);
MCPI_UNARY(sinh, [[gnu::weak]]);
MCPI_UNARY(cosh, [[gnu::weak]]);
MCPI_UNARY(tanh, [[gnu::weak]]);
MCPI_UNARY(asinh, [[gnu::weak]]);
MCPI_UNARY(acosh, [[gnu::weak]]);
MCPI_UNARY(atanh, [[gnu::weak]]);
MCPI_UNARY(erf, [[gnu::weak]]);
MCPI_UNARY(erfc, [[gnu::weak]]);

#undef MCPI_UNARY
#undef MCPI_BINARY

}  // namespace libmvec

template <class T>
using Raw = decltype(Vector<T>::raw);

template <class T, Raw<T> (*kFunction)(Raw<T>)>
void map_unary(const Operands<T>& in, T* out, int size) {
  for (int i = 0; i < size; i += lane_count<T>()) {
    hn::Store(Vector<T>{kFunction(load(in.a, i).raw)}, Tag<T>(), out + i);
  }
}

template <class T, Raw<T> (*kFunction)(Raw<T>, Raw<T>)>
void map_binary(const Operands<T>& in, T* out, int size) {
  for (int i = 0; i < size; i += lane_count<T>()) {
    hn::Store(Vector<T>{kFunction(load(in.a, i).raw, load(in.b, i).raw)}, Tag<T>(), out + i);
  }
}

// Highway's polynomial, inlined, and within an ulp. It leaves libmvec the arguments whose power of two could
// not simply be added to the exponent.
template <class T>
HWY_INLINE Vector<T> any_exp(Vector<T> x) {
  constexpr bool kIsDouble = numeric::kIsDouble<T>;
  constexpr int kFraction = std::numeric_limits<T>::digits - 1;
  // log(2) in two parts, of which the first is short enough to multiply exactly.
  constexpr auto kLog2 = static_cast<T>(kIsDouble ? 0x1.62e42fefap-1 : 0x1.62e4p-1);
  constexpr auto kLog2Rest = static_cast<T>(std::numbers::ln2_v<long double> - kLog2);
  const Tag<T> d;
  const hn::RebindToUnsigned<Tag<T>> du;

  const Vector<T> shift = hn::Set(d, T{1.5} * (u64{1} << kFraction));  // Rounds a sum to a whole number.
  const Vector<T> shifted = hn::MulAdd(x, hn::Set(d, std::numbers::log2e_v<T>), shift);
  const Vector<T> power = hn::Sub(shifted, shift);
  const Vector<T> rest =
      hn::NegMulAdd(power, hn::Set(d, kLog2Rest), hn::NegMulAdd(power, hn::Set(d, kLog2), x));
  const Vector<T> near_one = hn::Add(hn::impl::ExpImpl<T>().ExpPoly(d, rest), hn::Set(d, 1));
  const Vector<T> y =
      hn::BitCast(d, hn::Add(hn::BitCast(du, near_one), hn::ShiftLeft<kFraction>(hn::BitCast(du, shifted))));

  const auto usual = hn::Lt(hn::Abs(x), hn::Set(d, kIsDouble ? 700 : 80));
  return HWY_LIKELY(hn::AllTrue(d, usual)) ? y : hn::IfThenElse(usual, y, Vector<T>{libmvec::exp(x.raw)});
}

template <class T>
void map_exp(const Operands<T>& in, T* out, int size) {
  const Operand<T> x = in.a;
  for (int i = 0; i < size; i += lane_count<T>()) hn::Store(any_exp<T>(load(x, i)), Tag<T>(), out + i);
}

template <class T>
typename Kernels<T>::Map find_function(model::Op op) {
  using enum model::Op;
  static constexpr KernelOf<T> kFunctions[] = {
      {kPow, map_binary<T, libmvec::pow>}, {kExp, map_exp<T>},
      {kLog, map_unary<T, libmvec::log>},  {kSin, map_unary<T, libmvec::sin>},
      {kCos, map_unary<T, libmvec::cos>},
  };
  static constexpr KernelOf<T> kLaterFunctions[] = {
      {kAtan2, map_binary<T, libmvec::atan2>}, {kHypot, map_binary<T, libmvec::hypot>},
      {kCbrt, map_unary<T, libmvec::cbrt>},    {kExpm1, map_unary<T, libmvec::expm1>},
      {kLog1p, map_unary<T, libmvec::log1p>},  {kLog2, map_unary<T, libmvec::log2>},
      {kLog10, map_unary<T, libmvec::log10>},  {kTan, map_unary<T, libmvec::tan>},
      {kAsin, map_unary<T, libmvec::asin>},    {kAcos, map_unary<T, libmvec::acos>},
      {kAtan, map_unary<T, libmvec::atan>},    {kSinh, map_unary<T, libmvec::sinh>},
      {kCosh, map_unary<T, libmvec::cosh>},    {kTanh, map_unary<T, libmvec::tanh>},
      {kAsinh, map_unary<T, libmvec::asinh>},  {kAcosh, map_unary<T, libmvec::acosh>},
      {kAtanh, map_unary<T, libmvec::atanh>},  {kErf, map_unary<T, libmvec::erf>},
      {kErfc, map_unary<T, libmvec::erfc>},
  };
  if (const auto kernel = find_among<T>(kFunctions, op)) return kernel;
  Raw<T> (*const later)(Raw<T>) = libmvec::erfc;
  return later != nullptr ? find_among<T>(kLaterFunctions, op) : nullptr;
}

#else

template <class T>
typename Kernels<T>::Map find_function(model::Op /*op*/) {
  return nullptr;
}

#endif

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
