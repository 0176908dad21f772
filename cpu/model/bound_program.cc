#include "cpu/model/bound_program.h"

#include <utility>

#include "core/distributions/poisson_table.h"

namespace mcpi::cpu {

BoundProgram bind_values(model::Program program, std::span<const double> values) {
  constexpr std::size_t kMaxTableWords = 1 << 20;  // For all tables together.

  BoundProgram bound = {std::move(program), values};
  bound.layout = lay_out(bound.program);
  std::size_t words = 0;
  for (const model::Instruction& instruction : bound.program.code) {
    if (instruction.op != model::Op::kDrawFixedPoisson || bound.poisson_tables.contains(instruction.n))
      continue;
    std::vector<u32> table = make_poisson_table(bound.values[instruction.n]);
    words += table.size();
    if (words > kMaxTableWords) break;
    if (!table.empty()) bound.poisson_tables[instruction.n] = std::move(table);
  }
  return bound;
}

}  // namespace mcpi::cpu
