#include "gpu/model/inputs.h"

#include <map>
#include <vector>

#include "core/distributions/poisson_table.h"
#include "gpu/model/outputs.h"

namespace mcpi::gpu {
namespace {

// Draws past this many words of tables find their counts without one.
constexpr std::size_t kMaxPoissonWords = 1 << 20;

// As `ModelLaunch::poisson_tables`.
std::vector<u32> tabulate_fixed_draws(const model::Model& model) {
  std::vector<int> means;
  for (const model::Instruction& step : model.program.code) {
    if (step.op == model::Op::kDrawFixedPoisson) means.push_back(step.n);
  }
  const u32 blank = low_word(means.size());
  std::vector<u32> words = blank_poisson_table();
  words.insert(words.begin(), means.size(), blank);
  std::map<int, u32> starts;
  for (std::size_t draw = 0; draw < means.size(); ++draw) {
    const auto [start, is_new] = starts.try_emplace(means[draw], blank);
    if (is_new && words.size() < kMaxPoissonWords) {
      const std::vector<u32> table = make_poisson_table(model.values[means[draw]]);
      if (!table.empty()) start->second = low_word(words.size());
      words.insert(words.end(), table.begin(), table.end());
    }
    words[draw] = start->second;
  }
  return words;
}

}  // namespace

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
  inputs.poisson_tables = memory.upload<u32>(tabulate_fixed_draws(model));
  if (shape.wide) inputs.places = memory.upload<int>(lay_out_wide(*problem.model).places);

  if (problem.sampling.sampler == Sampler::kMrg31k3p) {
    inputs.jumps = memory.upload<mrg31k3p::Jump>({mrg31k3p::jumps(), 64});  // For any count of 64 bits.
  } else if (problem.sampling.sampler == Sampler::kSobol) {
    std::vector<sobol::Axis> axes(dimensions);
    for (u32 j = 0; j < dimensions; ++j) axes[j] = sobol::plain_axis(j);
    inputs.plain_axes = memory.upload<sobol::Axis>(axes);
  } else if (problem.sampling.sampler == Sampler::kLattice) {
    inputs.lattice_steps = memory.upload(problem.sampling.lattice_vector().first(dimensions));
  }
  memory.finish_uploads();
  return inputs;
}

}  // namespace mcpi::gpu
