#include "cpu/model/scratch.h"

#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace mcpi::cpu {

struct Scratch::Pool {
  std::mutex mutex;
  std::vector<Buffer> idle;  // It has room for those on loan too, so that a destructor need not allocate.
};

std::shared_ptr<Scratch::Pool> Scratch::pool() {
  static std::mutex mutex;
  static auto* const shared = new std::weak_ptr<Pool>;  // A slice may still run while the process exits.
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Pool> pool = shared->lock();
  if (!pool) *shared = pool = std::make_shared<Pool>();
  return pool;
}

Scratch::Scratch(std::size_t bytes) {
  if (const std::scoped_lock lock(pool_->mutex); pool_->idle.empty()) {
    pool_->idle.reserve(pool_->idle.capacity() + 1);
  } else {
    buffer_ = std::move(pool_->idle.back());
    pool_->idle.pop_back();
  }
  if (buffer_.bytes >= bytes) return;
  buffer_ = {hwy::AllocateAligned<std::uint8_t>(bytes), bytes};
  if (!buffer_.memory) throw std::bad_alloc();
}

Scratch::~Scratch() {
  const std::scoped_lock lock(pool_->mutex);
  pool_->idle.push_back(std::move(buffer_));
}

}  // namespace mcpi::cpu
