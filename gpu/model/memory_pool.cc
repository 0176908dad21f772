#include "gpu/model/memory_pool.h"

#include <cstdint>

namespace mcpi::gpu {

MemoryPool::MemoryPool(int ordinal) {
  constexpr std::string_view kDoing = "making a memory pool";
  check(cudaSetDevice(ordinal), "choosing a device");
  uploads_ = make_stream();

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, ordinal};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), kDoing);
  pool_.reset(pool);

  // It keeps what two of the largest slices take, or each would wait to have its memory mapped again.
  std::uint64_t kept_bytes = std::uint64_t{3} << 29;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), kDoing);
  // Otherwise one slice could be made to wait for the memory of another.
  int allowed = 0;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &allowed), kDoing);
}

}  // namespace mcpi::gpu
