#include "core/samplers/sobol.h"

#include <array>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <mutex>

#include "core/sampler.h"

namespace mcpi::sobol {
namespace {

// Only Boost's table is used: its engine skips point 0, which breaks the net.
using Table = boost::random::detail::qrng_tables::sobol;
static_assert(Table::max_dimension == info(Sampler::kSobol).max_dimensions);

Axis make_axis(u32 dimension) {
  Axis axis{};
  u32* const v = axis.direction;
  if (dimension == 0) {
    for (int bit = 0; bit < kBits; ++bit) v[bit] = 1U << (kBits - 1 - bit);
    return axis;
  }
  const u32 polynomial = Table::polynomial(dimension - 1);
  const int degree = static_cast<int>(std::bit_width(polynomial / 2));
  for (int bit = 0; bit < degree; ++bit) v[bit] = u32{Table::minit(dimension - 1, bit)} << (kBits - 1 - bit);
  for (int bit = degree; bit < kBits; ++bit) {
    v[bit] = v[bit - degree] >> degree;
    for (int back = 1; back <= degree; ++back) v[bit] ^= (polynomial >> (degree - back) & 1) * v[bit - back];
  }
  return axis;
}

}  // namespace

const Axis& plain_axis(u32 dimension) {
  // An array has no destructor, so a slice that is still running while the process exits can read it.
  static std::array<Axis, Table::max_dimension> axes;
  static std::once_flag filled;
  std::call_once(filled, [] {
    for (u32 j = 0; j < axes.size(); ++j) axes[j] = make_axis(j);
  });
  return axes.at(dimension);
}

Axis scrambled_axis(u64 seed, u64 replicate, u32 dimension) {
  const Scramble scramble(seed, replicate, dimension);
  const Axis& plain = plain_axis(dimension);
  Axis axis = plain;
  for (int bit = 1; bit < kBits; ++bit) {  // In this order the compiler takes several directions at once.
    for (int i = 0; i < kBits; ++i) axis.direction[i] ^= scramble.flips(plain.direction[i], bit);
  }
  axis.origin = scramble.shift();
  return axis;
}

}  // namespace mcpi::sobol
