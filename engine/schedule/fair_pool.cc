#include "engine/schedule/fair_pool.h"

#include <chrono>

namespace mcpi {

void FairPool::push(OwnerId owner, std::function<void()> task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_of_[owner].waiting.push_back(std::move(task));
    shares_.join(owner);
  }
  threads_.push([this] { run_next(); });
}

void FairPool::run_next() {
  std::unique_lock lock(mutex_);
  const auto owner = shares_.next([this](OwnerId each) { return !tasks_of_.at(each).waiting.empty(); });
  if (!owner) return;
  shares_.begin_turn(*owner, usual_time_);
  Tasks& tasks = tasks_of_.at(*owner);
  std::function<void()> task = std::move(tasks.waiting.front());
  tasks.waiting.pop_front();
  ++tasks.running;
  lock.unlock();

  const auto began = std::chrono::steady_clock::now();
  std::exchange(task, nullptr)();
  const Seconds time = std::chrono::steady_clock::now() - began;
  lock.lock();
  shares_.end_turn(*owner, time - usual_time_);
  if (--tasks.running > 0 || !tasks.waiting.empty()) return;
  tasks_of_.erase(*owner);
  shares_.leave(*owner);
}

}  // namespace mcpi
