#include "engine/state/saved_moments.h"

#include <array>
#include <cmath>

namespace mcpi {
namespace {

constexpr std::array kResultReals = {&Moments::min, &Moments::max, &Moments::mean, &Moments::squares};
constexpr std::array kPairReals = {&CoMoments::unit_x, &CoMoments::unit_y, &CoMoments::mean_x,
                                   &CoMoments::mean_y, &CoMoments::products};

double finite_real(ByteReader& in) {
  const double value = in.real();
  require_of_state(std::isfinite(value), "a sum is not finite");
  return value;
}

// Values lie within 4 units of zero. Rounding may take a mean just past them, so these bounds are loose.
bool is_possible(const Moments& moments) {
  return moments.nonzero <= moments.count && moments.min <= moments.max &&
         std::abs(moments.mean) / moments.unit() <= 4 && moments.squares >= 0 &&
         moments.squares <= 64 * static_cast<double>(moments.count);
}

}  // namespace

void save_moments(const ModelMoments& moments, ByteWriter& out) {
  for (const Moments& result : moments.results) {
    out.word(result.nonzero);
    for (const auto real : kResultReals) out.real(result.*real);
  }
  for (const CoMoments& pair : moments.pairs) {
    for (const auto real : kPairReals) out.real(pair.*real);
  }
}

ModelMoments restore_moments(const ModelProblem& problem, u64 count, ByteReader& in) {
  ModelMoments moments{std::vector(problem.model.program.results.size(), Moments{count}),
                       std::vector(problem.pairs.size(), CoMoments{count})};
  for (Moments& result : moments.results) {
    result.nonzero = in.word();
    for (const auto real : kResultReals) result.*real = finite_real(in);
    require_of_state(is_possible(result), "a result has impossible moments");
  }
  for (CoMoments& pair : moments.pairs) {
    for (const auto real : kPairReals) pair.*real = finite_real(in);
    require_of_state(pair.unit_x == unit_of(pair.unit_x) && pair.unit_y == unit_of(pair.unit_y),
                     "a unit is not a power of two");
  }
  return moments;
}

}  // namespace mcpi
