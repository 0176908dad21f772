// A model's own kernel, round the generated `evaluate`. Its work-items share nothing, and never wait.
#pragma once

// Where a load may be from the values or from the cells, and either is `restrict`, NVIDIA's compiler (in
// driver 580) takes the cells for unchanging too. So a kernel that has cells promises nothing.
#if MCPI_CELLS > 0
#define MCPI_INPUT(Type) __global const Type*
#else
#define MCPI_INPUT MCPI_READ
#endif

MCPI_KERNEL(kModelItems)
write_rows(const Launch launch, MCPI_INPUT(Real) values, MCPI_INPUT(Sum) double_values,
           MCPI_INPUT(NormalEntry) normals, MCPI_INPUT(u32) draw_tables, MCPI_INPUT(int) places,
           MCPI_INPUT(u32) sampler, __global Real* cells, __global Real* rows) {
  const u32 count = low_word(launch.end - launch.begin);
  const u32 first = (u32)get_global_id(0) * kItemPoints;
  if (first >= count) return;

  const Inputs inputs = {values, double_values, normals, draw_tables, places, sampler};
  const u64 group = get_group_id(2) * get_num_groups(0) + get_group_id(0);
  cells += group * MCPI_CELLS * kWidth * kModelItems + get_local_id(0);
  rows += row_start(launch, 0) + first;
  Points points = points_at(launch, inputs, launch.begin + first);
#pragma unroll 1
  for (u32 done = 0; done < kItemPoints && first + done < count; done += kWidth) {
    start_sample(&points, launch);
    evaluate(launch, inputs, &points, cells, rows + done);
  }
}
