// Threads that take tasks in order, for backends.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace mcpi {

// The destructor runs what is queued, then joins. Tasks must not throw.
class TaskQueue {
 public:
  explicit TaskQueue(int threads) {
    for (int i = 0; i < threads; ++i) {
      threads_.emplace_back([this](const std::stop_token& stop) {
        while (const std::function<void()> task = take(stop)) task();
      });
    }
  }

  void push(std::function<void()> task) {
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    pushed_.notify_one();
  }

  // Whether no task waits for a thread.
  bool empty() const {
    const std::lock_guard lock(mutex_);
    return tasks_.empty();
  }

 private:
  std::function<void()> take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!pushed_.wait(lock, stop, [this] { return !tasks_.empty(); })) return nullptr;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  mutable std::mutex mutex_;
  std::condition_variable_any pushed_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace mcpi
