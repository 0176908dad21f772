#include "gpu/opencl/inputs.h"

#include "gpu/model/outputs.h"
#include "gpu/opencl/sampler_table.h"
#include "model/ir/fixed_draws.h"

namespace mcpi::gpu::opencl {
namespace {

std::vector<BinsOfResult> device_binnings(std::span<const Binning> binnings) {
  const BinSizes sizes(binnings);
  std::vector<BinsOfResult> all;
  for (const Binning& each : binnings) {
    all.push_back({each.is_even(), each.result, each.weight, each.rule, each.bins, each.first_sum,
                   each.sum_of(1) - each.first_sum, sizes.sums + each.first_end, low_word(sizes.words())});
  }
  return all;
}

}  // namespace

Inputs::Inputs(Context& context, const Problem& problem, const Shape& shape)
    : values(context.buffer()),
      single_values(context.buffer()),
      draw_tables(context.buffer()),
      places(context.buffer()),
      sampler(context.buffer()),
      pairs(context.buffer()),
      binnings(context.buffer()),
      normals(context.normal_table(problem.model->precision)) {
  const model::Model& model = problem.model->model;
  values.upload<double>(model.values);
  if (problem.model->precision == Precision::kSingle)
    single_values.upload<float>(std::vector<float>(model.values.begin(), model.values.end()));
  draw_tables.upload<u32>(model::FixedDraws(model.program).tabulate(model.values));
  if (shape.wide) places.upload<int>(lay_out_wide(*problem.model).places);
  sampler.upload<u32>(sampler_table(problem.sampling, shape.own_dimensions));
  pairs.upload<ResultPair>(problem.model->pairs);
  binnings.upload<BinsOfResult>(device_binnings(model.program.binnings));
}

}  // namespace mcpi::gpu::opencl
