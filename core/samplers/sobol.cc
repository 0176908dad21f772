#include "core/samplers/sobol.h"

#include <array>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <mutex>

#include "core/sampler.h"

namespace mcpi {
namespace {

// Only Boost's table is used: its engine skips point 0, which breaks the net.
using JoeKuo = boost::random::detail::qrng_tables::sobol;
static_assert(JoeKuo::max_dimension == info(Sampler::kSobol).max_dimensions);

SobolAxis make_plain_axis(u32 dimension) {
  SobolAxis axis{};
  u32* const v = axis.direction;
  if (dimension == 0) {
    for (int bit = 0; bit < kSobolBits; ++bit) v[bit] = 1U << (kSobolBits - 1 - bit);
    return axis;
  }
  const u32 polynomial = JoeKuo::polynomial(dimension - 1);
  const int degree = static_cast<int>(std::bit_width(polynomial / 2));
  for (int bit = 0; bit < degree; ++bit)
    v[bit] = u32{JoeKuo::minit(dimension - 1, bit)} << (kSobolBits - 1 - bit);
  for (int bit = degree; bit < kSobolBits; ++bit) {
    v[bit] = v[bit - degree] >> degree;
    for (int back = 1; back <= degree; ++back) v[bit] ^= (polynomial >> (degree - back) & 1) * v[bit - back];
  }
  return axis;
}

}  // namespace

const SobolAxis& plain_axis(u32 dimension) {
  // An array has no destructor, so a slice that is still running while the process exits can read it.
  static std::array<SobolAxis, JoeKuo::max_dimension> axes;
  static std::once_flag filled;
  std::call_once(filled, [] {
    for (u32 j = 0; j < axes.size(); ++j) axes[j] = make_plain_axis(j);
  });
  return axes.at(dimension);
}

SobolAxis scrambled_axis(u64 seed, u64 replicate, u32 dimension) {
  const Scramble scramble = make_scramble(seed, replicate, dimension);
  const SobolAxis& plain = plain_axis(dimension);
  SobolAxis axis = plain;
  // In this order the compiler takes several directions at once.
  for (int bit = 1; bit < kSobolBits; ++bit) {
    for (int i = 0; i < kSobolBits; ++i)
      axis.direction[i] ^= scramble_flips(scramble, plain.direction[i], bit);
  }
  axis.origin = scrambled_origin(scramble);
  return axis;
}

}  // namespace mcpi
