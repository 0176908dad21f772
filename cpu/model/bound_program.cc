#include "cpu/model/bound_program.h"

#include <utility>

#include "model/ir/fixed_draws.h"

namespace mcpi::cpu {

BoundProgram bind_values(model::Program program, std::span<const double> values) {
  BoundProgram bound = {std::move(program), values};
  bound.layout = lay_out(bound.program);
  bound.draw_tables = model::FixedDraws(bound.program).tabulate(values);
  return bound;
}

}  // namespace mcpi::cpu
