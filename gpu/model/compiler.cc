#include "gpu/model/compiler.h"

#include <algorithm>
#include <chrono>

#include "core/error.h"

namespace mcpi::gpu {

void Compiler::request(Client client, std::string source, std::string architecture, Done done,
                       OwnerId owner) {
  Key key(std::move(source), std::move(architecture));
  const std::lock_guard lock(mutex_);
  if (const auto cached = cache_.find(key); cached != cache_.end()) {
    cached->second.last_use = ++uses_;
    ++counts_[client].cache_hits;
    done(cached->second.module);
  } else if (queued_by(owner) >= options_.max_queued && !queue_.contains(key)) {
    done(Error(Error::Kind::kFull,
               fmt::format("{} of this token's models are waiting to be compiled", options_.max_queued)));
  } else {
    const auto [queued, is_new] = queue_.try_emplace(std::move(key), Queued{owner});
    queued->second.waiters.push_back({client, std::move(done)});
    if (is_new) threads_.push(owner, [this, at = queued] { compile(at); });
  }
}

void Compiler::forget(Client client) {
  const std::lock_guard lock(mutex_);
  for (auto& [key, queued] : queue_) {
    std::erase_if(queued.waiters, [&](const Waiter& waiter) { return waiter.client == client; });
  }
  counts_.erase(client);
}

CompileCounts Compiler::counts(Client client) const {
  const std::lock_guard lock(mutex_);
  const auto found = counts_.find(client);
  return found == counts_.end() ? CompileCounts() : found->second;
}

void Compiler::compile(Queue::iterator queued) {
  // Unloading may wait for the device, so it comes after the lock's release.
  std::shared_ptr<Module> evicted;
  std::unique_lock lock(mutex_);
  if (queued->second.waiters.empty()) {
    queue_.erase(queued);
    return;
  }

  lock.unlock();
  const auto start = std::chrono::steady_clock::now();
  const auto& [source, architecture] = queued->first;
  bool compiled = false;
  const auto outcome = attempt([&] {
    Built built = options_.build(source, architecture);
    compiled = !built.from_disk;
    return std::move(built.module);
  });
  const Seconds time = std::chrono::steady_clock::now() - start;
  lock.lock();

  auto entry = queue_.extract(queued);
  if (const auto* module = std::get_if<0>(&outcome)) {
    evicted = make_room();
    cache_[std::move(entry.key())] = {*module, ++uses_};
    for (const Waiter& waiter : entry.mapped().waiters) {
      CompileCounts& counts = counts_[waiter.client];
      if (compiled) counts.time += time;
      ++(std::exchange(compiled, false) ? counts.compiles : counts.cache_hits);
    }
  }
  for (const Waiter& waiter : entry.mapped().waiters) waiter.done(outcome);
}

std::size_t Compiler::queued_by(OwnerId owner) const {
  return std::ranges::count(queue_, owner, [](const auto& at) { return at.second.owner; });
}

std::shared_ptr<Module> Compiler::make_room() {
  if (cache_.size() < options_.max_cached) return nullptr;
  const auto oldest = std::ranges::min_element(cache_, {}, [](const auto& at) { return at.second.last_use; });
  return std::move(cache_.extract(oldest).mapped().module);
}

}  // namespace mcpi::gpu
