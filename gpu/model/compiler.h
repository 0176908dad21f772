// Compiles kernels on threads of its own, once for all the GPUs and requests that want the same one.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "engine/backend.h"
#include "engine/schedule/fair_pool.h"

namespace mcpi::gpu {

// A compiled kernel, in its back end's own form.
struct Module {
  virtual ~Module() = default;
};

struct Built {
  std::shared_ptr<Module> module;
  bool from_disk = false;
};

// It may throw Error, and threads may call it together.
using Build = std::function<Built(const std::string& source, const std::string& architecture)>;

struct CompilerOptions {
  int threads = 2;              // So that one slow compile does not hold up the rest.
  std::size_t max_queued = 32;  // For each owner, with those that are being compiled.
  std::size_t max_cached = 64;  // A kernel takes from 10 kB to about a megabyte.
  Build build;
};

// Thread-safe.
class Compiler {
 public:
  using Client = const void*;
  using Done = Callback<std::shared_ptr<Module>>;

  explicit Compiler(CompilerOptions options)
      : options_(std::move(options)), threads_(options_.threads, kUsualCompile) {}

  // Does not block. `done` runs under the compiler's lock, so it should only pass its argument on. A full
  // queue gives an error of kind kFull. Failures are not cached.
  void request(Client client, std::string source, std::string architecture, Done done, OwnerId owner = 0);

  // Drops the client's requests: none of its callbacks runs after this.
  void forget(Client client);

  // A compile counts for the client that has waited longest for it, and as a hit for the others. A kernel
  // from the disk is a hit for all.
  CompileCounts counts(Client client) const;

 private:
  static constexpr Seconds kUsualCompile{0.25};

  using Key = std::pair<std::string, std::string>;  // The source and the architecture.

  struct Waiter {
    Client client;
    Done done;
  };

  struct Cached {
    std::shared_ptr<Module> module;
    u64 last_use = 0;
  };

  struct Queued {
    OwnerId owner;  // The first to ask, whose share it takes.
    std::vector<Waiter> waiters;
  };

  using Queue = std::map<Key, Queued>;

  void compile(Queue::iterator queued);
  std::size_t queued_by(OwnerId owner) const;
  std::shared_ptr<Module> make_room();

  CompilerOptions options_;
  mutable std::mutex mutex_;
  Queue queue_;
  std::map<Key, Cached> cache_;
  std::map<Client, CompileCounts> counts_;
  u64 uses_ = 0;
  FairPool threads_;
};

}  // namespace mcpi::gpu
