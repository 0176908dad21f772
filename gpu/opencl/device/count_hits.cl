// Pi's kernel. A replicate's work-groups take its tiles in turn, and each writes its hits.
//
// A file of walks/ comes first, and gives:
//
//   Shared                                        what the work-group keeps in local memory
//   start_walk(launch, table, shared)             which the whole of it calls together
//   count_in_tile(launch, table, shared, first)   a work-item's hits in the tile that starts at that point
#pragma once

MCPI_KERNEL(kMostItems) count_hits(const Launch launch, MCPI_READ(u32) table, __global u64* sums) {
  __local u64 by_item[kMostItems];
  __local Shared shared;
  start_walk(launch, table, &shared);
  u64 hits = 0;
  for (u64 tile = launch.begin / kPiTile + get_group_id(0); tile * kPiTile < launch.end;
       tile += get_num_groups(0))
    hits += count_in_tile(launch, table, &shared, tile * kPiTile);

  by_item[get_local_id(0)] = hits;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0 || launch.end == 0) return;
  for (int item = 1; item < kMostItems; ++item) hits += by_item[item];
  sums[get_group_id(2) * get_num_groups(0) + get_group_id(0)] = hits;
}
