#include "engine/state/saved_method.h"

#include <cmath>

namespace mcpi {
namespace {

void save_reals(std::span<const double> reals, ByteWriter& out) {
  for (const double real : reals) out.real(real);
}

void restore_reals(std::span<double> reals, ByteReader& in) {
  for (double& real : reals) {
    real = in.real();
    require_of_state(std::isfinite(real), "a learned value is not finite");
  }
}

}  // namespace

void save_method(const model::Method& method, ByteWriter& out) {
  out.word(method.rotation.directions);
  save_reals(method.rotation.angles, out);
  out.word(method.map.index());
  if (const auto* stretch = std::get_if<learn::Stretch>(&method.map)) save_reals(stretch->edges, out);
  if (const auto* mixture = std::get_if<learn::Mixture>(&method.map)) {
    out.word(mixture->correlated ? 1 : 0);
    out.word(mixture->regions);
    for (const auto* reals : {&mixture->shares, &mixture->means, &mixture->deviations, &mixture->slopes})
      save_reals(*reals, out);
  }
}

model::Method restore_method(int dimension, ByteReader& in) {
  constexpr u64 kMostDirections = 16;
  model::Method method;
  const u64 directions = in.word();
  require_of_state(directions <= kMostDirections, "it has too many directions");
  method.rotation = {static_cast<int>(directions), std::vector<double>(directions * dimension)};
  restore_reals(method.rotation.angles, in);

  const u64 map = in.word();
  if (map == 0) return method;
  const int size = method.rotates() ? method.rotation.directions : dimension;
  require_of_state((map == 2 || (map == 1 && !method.rotates())) && size > 0 && size <= 4096,
                   "it has an unknown method");
  if (map == 1) {
    restore_reals(method.map.emplace<learn::Stretch>(learn::Stretch::none(size)).edges, in);
    return method;
  }
  auto& mixture = method.map.emplace<learn::Mixture>(learn::Mixture::searching(size, in.word() != 0));
  mixture.regions = static_cast<int>(in.word() % mixture.size());
  for (auto* reals : {&mixture.shares, &mixture.means, &mixture.deviations, &mixture.slopes})
    restore_reals(*reals, in);
  return method;
}

}  // namespace mcpi
