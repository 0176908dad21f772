// How many jobs may run at once, and whether any more may start.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>

#include "core/error.h"

namespace mcpi {

// Thread-safe. It must outlive its places.
class Admission {
  struct Leave {
    void operator()(Admission* admission) const {
      const std::lock_guard lock(admission->mutex_);
      --admission->taken_;
      admission->left_.notify_all();
    }
  };

 public:
  using Place = std::unique_ptr<Admission, Leave>;

  explicit Admission(int places) : places_(places) {}

  // Throws Error at once if there is none to be had.
  Place take_place() {
    const std::lock_guard lock(mutex_);
    if (closed_) throw Error(*closed_);
    if (taken_ >= places_)
      fail(Error::Kind::kFull, "the server is at its limit of {} jobs; try again later", places_);
    ++taken_;
    return Place(this);
  }

  // The first reason given is the one that later callers hear.
  void close(const Error& why) {
    const std::lock_guard lock(mutex_);
    if (!closed_) closed_ = why;
  }

  int taken() const {
    const std::lock_guard lock(mutex_);
    return taken_;
  }

  void await_empty(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    left_.wait_until(lock, deadline, [this] { return taken_ == 0; });
  }

 private:
  const int places_;
  mutable std::mutex mutex_;
  std::condition_variable left_;
  int taken_ = 0;
  std::optional<Error> closed_;
};

}  // namespace mcpi
