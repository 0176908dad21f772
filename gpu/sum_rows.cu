#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

#include "gpu/count_hits.h"

namespace mcpi::gpu {
namespace {

struct RowStart {
  int columns;
  __host__ __device__ int operator()(int row) const { return row * columns; }
};

}  // namespace

cudaError_t sum_rows(const Workspace& workspace, u32 rows, u32 columns) {
  const auto starts =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RowStart{static_cast<int>(columns)});
  std::size_t scratch_bytes = Workspace::kScratchBytes;
  return cub::DeviceSegmentedReduce::Sum(workspace.scratch, scratch_bytes, workspace.partial_sums,
                                         workspace.sums, rows, starts, starts + 1, workspace.stream);
}

}  // namespace mcpi::gpu
