#include "gpu/opencl/fit.h"

#include <algorithm>
#include <bit>

#include "gpu/opencl/device/launch.h"

namespace mcpi::gpu::opencl {
namespace {

// They take long to reach a point, and from there they step.
bool steps(Sampler sampler) { return sampler == Sampler::kSfc32 || sampler == Sampler::kMrg31k3p; }

// What would need double precision, or nothing.
std::string need_of_doubles(const ModelProblem& problem) {
  const model::Program& program = problem.model.program;
  if (problem.precision == Precision::kDouble) return "a model that is not run in single precision";
  if (!program.binnings.empty()) return "a quantile or a histogram";
  for (const model::Instruction& step : program.code) {
    const model::Operation& operation = info(step.op);
    if (operation.form == model::Form::kDraw && step.c != model::kNoRegister) return "adaptation";
    if (!operation.in_double) continue;
    const std::string_view name =
        operation.name.substr(operation.form == model::Form::kDraw ? sizeof "draw" : 0);
    return fmt::format("'{}'", operation.spelling.empty() ? name : operation.spelling);
  }
  const bool exact = std::ranges::count(program.registers, model::Type::kDouble) > 0;
  return exact ? "an index or a loop's bound that is worked out in fractions" : "";
}

}  // namespace

Shape fit(const Problem& problem, const Facts& facts) {
  const ModelProblem& model = *problem.model;
  if (const std::string need = facts.doubles ? "" : need_of_doubles(model); !need.empty())
    fail(Error::Kind::kNoDevice, "{} has no double precision, which {} needs", facts.name, need);
  if (!facts.wide_atomics && !model.model.program.binnings.empty()) {
    fail(Error::Kind::kNoDevice, "{} has no 64-bit atomic operations, which a quantile or a histogram needs",
         facts.name);
  }

  Shape shape = shape_of(model, problem.sampling);
  if (steps(shape.sampler)) shape.width = 1;
  if (group_cell_bytes(model, shape) > std::min(facts.largest_buffer, facts.memory / 8))
    fail(Error::Kind::kNoDevice, "{} has too little memory for the model's tables", facts.name);
  return shape;
}

u64 group_cell_bytes(const ModelProblem& problem, const Shape& shape) {
  const u64 cell_bytes = problem.precision == Precision::kSingle ? sizeof(float) : sizeof(double);
  return cell_bytes * shape.memory_cells * shape.width * kModelItems;
}

u32 item_points(const ModelProblem& problem, const Shape& shape) {
  constexpr u64 kStretchWork = 1 << 15;  // Some times as much as reaching its first point.
  if (!steps(shape.sampler)) return shape.width;
  return low_word(std::bit_floor(std::clamp<u64>(kStretchWork / shape.work, 1, problem.tile_samples)));
}

}  // namespace mcpi::gpu::opencl
