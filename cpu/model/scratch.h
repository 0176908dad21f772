// Memory for a batch. A large one's pages take longer to map than to use, so they are handed on.
#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>
#include <memory>

namespace mcpi::cpu {

// A buffer on loan, aligned to 64 bytes, with whatever its last user left in it.
class Scratch {
 public:
  // All jobs share one, so it has at most a buffer for each thread. It lasts while anyone holds it.
  struct Pool;
  static std::shared_ptr<Pool> pool();

  explicit Scratch(std::size_t bytes);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  void* data() const { return buffer_.memory.get(); }

 private:
  struct Buffer {
    hwy::AlignedFreeUniquePtr<std::uint8_t[]> memory;
    std::size_t bytes = 0;
  };

  std::shared_ptr<Pool> pool_ = pool();
  Buffer buffer_;
};

}  // namespace mcpi::cpu
