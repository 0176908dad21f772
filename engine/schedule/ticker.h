// Calls a function at a steady pace, and sleeps for good while it is paused.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace mcpi {

class Ticker {
 public:
  // It starts paused.
  Ticker(std::chrono::milliseconds period, std::function<void()> tick)
      : thread_([this, period, tick = std::move(tick)](const std::stop_token& stop) {
          while (await_tick(period, stop)) tick();
        }) {}

  void set_running(bool running) {
    const std::lock_guard lock(mutex_);
    if (running && !running_) started_.notify_one();
    running_ = running;
  }

  // No tick is under way when it returns, and none follows.
  void stop() { thread_ = {}; }

 private:
  bool await_tick(std::chrono::milliseconds period, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    started_.wait(lock, stop, [this] { return running_; });
    started_.wait_for(lock, stop, period, [] { return false; });
    return !stop.stop_requested();
  }

  std::mutex mutex_;
  std::condition_variable_any started_;
  bool running_ = false;
  std::jthread thread_;
};

}  // namespace mcpi
