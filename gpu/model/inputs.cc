#include "gpu/model/inputs.h"

#include <vector>

#include "gpu/model/outputs.h"
#include "model/ir/fixed_draws.h"

namespace mcpi::gpu {

Inputs upload_inputs(const Problem& problem, const Shape& shape, const MemoryPool& memory) {
  const model::Model& model = problem.model->model;
  const u32 dimensions = shape.own_dimensions;
  Inputs inputs;
  inputs.near_values.assign(model.values.begin(),
                            model.values.begin() + std::min(model.program.values, kNearValues));
  inputs.values = memory.upload<double>(model.values);
  if (problem.model->precision == Precision::kSingle) {
    inputs.single_values = memory.upload<float>(std::vector<float>(model.values.begin(), model.values.end()));
  }
  inputs.draw_tables = memory.upload<u32>(model::FixedDraws(model.program).tabulate(model.values));
  if (shape.wide) inputs.places = memory.upload<int>(lay_out_wide(*problem.model).places);

  if (problem.sampling.sampler == Sampler::kMrg31k3p) {
    inputs.jumps = memory.upload<MrgJump>({mrg_jumps(), 64});  // For any count of 64 bits.
  } else if (problem.sampling.sampler == Sampler::kSobol) {
    std::vector<SobolAxis> axes(dimensions);
    for (u32 j = 0; j < dimensions; ++j) axes[j] = plain_axis(j);
    inputs.plain_axes = memory.upload<SobolAxis>(axes);
  } else if (problem.sampling.sampler == Sampler::kLattice) {
    inputs.lattice_steps = memory.upload(problem.sampling.lattice_vector().first(dimensions));
  }
  memory.finish_uploads();
  return inputs;
}

}  // namespace mcpi::gpu
