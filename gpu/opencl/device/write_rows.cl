// A model's own kernel, round the generated `evaluate`. Its work-items share nothing, and never wait.
#pragma once

MCPI_KERNEL(kModelItems)
write_rows(const Launch launch, MCPI_READ(Real) values, MCPI_READ(Sum) double_values,
           MCPI_READ(NormalEntry) normals, MCPI_READ(u32) draw_tables, MCPI_READ(int) places,
           MCPI_READ(u32) sampler, __global Real* restrict cells, __global Real* restrict rows) {
  const u32 count = low_word(launch.end - launch.begin);
  const u32 first = (u32)get_global_id(0) * kItemPoints;
  if (first >= count) return;

  const Inputs inputs = {values, double_values, normals, draw_tables, places, sampler};
  const u64 group = get_group_id(2) * get_num_groups(0) + get_group_id(0);
  cells += group * kCells * kWidth * kModelItems + get_local_id(0);
  rows += row_start(launch, 0) + first;
  Points points = points_at(launch, inputs, launch.begin + first);
#pragma unroll 1
  for (u32 done = 0; done < kItemPoints && first + done < count; done += kWidth) {
    start_sample(&points, launch);
    evaluate(launch, inputs, &points, cells, rows + done);
  }
}
