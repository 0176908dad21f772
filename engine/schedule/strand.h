// Runs tasks one at a time and in order, on the threads that post them.
#pragma once

#include <deque>
#include <functional>
#include <mutex>

namespace mcpi {

// Code on a strand needs no lock, and may call out to code that posts more. Unlike a thread of its own, it
// costs a request no wake-up. Tasks must be short, and must not throw.
class Strand {
 public:
  // Runs the task now if the strand is free. Otherwise the thread that holds the strand runs it later.
  void post(std::function<void()> task) {
    std::unique_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    if (held_) return;
    held_ = true;
    while (!tasks_.empty()) {
      std::function<void()> next = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      next();
      next = nullptr;
      lock.lock();
    }
    held_ = false;
  }

 private:
  std::mutex mutex_;
  std::deque<std::function<void()>> tasks_;
  bool held_ = false;
};

}  // namespace mcpi
