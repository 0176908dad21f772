// Elementary functions on a batch, from glibc's libmvec. Only kernels.cc includes this, once for each target.
//
// They are within 4 ulps, and hand special arguments to the scalar library. Highway's own are fewer, and
// hold only on part of the range, so only its exp is used.

// Symbols are named by the x86 vector function ABI: a letter for the instruction set, and the lane count.
#undef MCPI_DOUBLE_PREFIX
#undef MCPI_FLOAT_PREFIX
#if MCPI_HAS_LIBMVEC && HWY_TARGET == HWY_AVX3
#define MCPI_DOUBLE_PREFIX "_ZGVeN8"
#define MCPI_FLOAT_PREFIX "_ZGVeN16"
#elif MCPI_HAS_LIBMVEC && HWY_TARGET == HWY_AVX2
#define MCPI_DOUBLE_PREFIX "_ZGVdN4"
#define MCPI_FLOAT_PREFIX "_ZGVdN8"
#elif MCPI_HAS_LIBMVEC && HWY_TARGET == HWY_SSE4
#define MCPI_DOUBLE_PREFIX "_ZGVbN2"
#define MCPI_FLOAT_PREFIX "_ZGVbN4"
#endif

HWY_BEFORE_NAMESPACE();
namespace mcpi::cpu::HWY_NAMESPACE {

#ifdef MCPI_DOUBLE_PREFIX

// Not in an anonymous namespace: they are defined elsewhere, under the names in quotes.
namespace libmvec {

using Doubles = decltype(Vector<double>::raw);
using Floats = decltype(Vector<float>::raw);

#define MCPI_UNARY(name)                                    \
  Doubles name(Doubles) asm(MCPI_DOUBLE_PREFIX "v_" #name); \
  Floats name(Floats) asm(MCPI_FLOAT_PREFIX "v_" #name "f")
#define MCPI_BINARY(name)                                             \
  Doubles name(Doubles, Doubles) asm(MCPI_DOUBLE_PREFIX "vv_" #name); \
  Floats name(Floats, Floats) asm(MCPI_FLOAT_PREFIX "vv_" #name "f")

MCPI_BINARY(pow);
MCPI_BINARY(atan2);
MCPI_BINARY(hypot);
MCPI_UNARY(cbrt);
MCPI_UNARY(exp);
MCPI_UNARY(expm1);
MCPI_UNARY(log);
MCPI_UNARY(log1p);
MCPI_UNARY(log2);
MCPI_UNARY(log10);
MCPI_UNARY(sin);
MCPI_UNARY(cos);
MCPI_UNARY(tan);
MCPI_UNARY(asin);
MCPI_UNARY(acos);
MCPI_UNARY(atan);
MCPI_UNARY(sinh);
MCPI_UNARY(cosh);
MCPI_UNARY(tanh);
MCPI_UNARY(asinh);
MCPI_UNARY(acosh);
MCPI_UNARY(atanh);
MCPI_UNARY(erf);
MCPI_UNARY(erfc);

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

// Highway's exp is inlined and gathers from no table, so it takes a third less time. It is within an ulp over
// most of the range.
template <class T>
void map_exp(const Operands<T>& in, T* out, int size) {
  const Tag<T> d;
  for (int i = 0; i < size; i += lane_count<T>()) {
    const Vector<T> x = load(in.a, i);
    const auto usual = hn::Lt(hn::Abs(x), hn::Set(d, numeric::kIsDouble<T> ? 700 : 80));
    Vector<T> y = hn::Exp(d, x);
    if (!hn::AllTrue(d, usual)) y = hn::IfThenElse(usual, y, Vector<T>{libmvec::exp(x.raw)});
    hn::Store(y, d, out + i);
  }
}

template <class T>
typename Kernels<T>::Map find_function(model::Op op) {
  using enum model::Op;
  switch (op) {
    case kPow: return map_binary<T, libmvec::pow>;
    case kAtan2: return map_binary<T, libmvec::atan2>;
    case kHypot: return map_binary<T, libmvec::hypot>;
    case kCbrt: return map_unary<T, libmvec::cbrt>;
    case kExp: return map_exp<T>;
    case kExpm1: return map_unary<T, libmvec::expm1>;
    case kLog: return map_unary<T, libmvec::log>;
    case kLog1p: return map_unary<T, libmvec::log1p>;
    case kLog2: return map_unary<T, libmvec::log2>;
    case kLog10: return map_unary<T, libmvec::log10>;
    case kSin: return map_unary<T, libmvec::sin>;
    case kCos: return map_unary<T, libmvec::cos>;
    case kTan: return map_unary<T, libmvec::tan>;
    case kAsin: return map_unary<T, libmvec::asin>;
    case kAcos: return map_unary<T, libmvec::acos>;
    case kAtan: return map_unary<T, libmvec::atan>;
    case kSinh: return map_unary<T, libmvec::sinh>;
    case kCosh: return map_unary<T, libmvec::cosh>;
    case kTanh: return map_unary<T, libmvec::tanh>;
    case kAsinh: return map_unary<T, libmvec::asinh>;
    case kAcosh: return map_unary<T, libmvec::acosh>;
    case kAtanh: return map_unary<T, libmvec::atanh>;
    case kErf: return map_unary<T, libmvec::erf>;
    case kErfc: return map_unary<T, libmvec::erfc>;
    default: return nullptr;
  }
}

#else

template <class T>
typename Kernels<T>::Map find_function(model::Op /*op*/) {
  return nullptr;
}

#endif

}  // namespace mcpi::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
