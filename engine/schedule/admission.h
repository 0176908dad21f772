// How many jobs may run at once, how much memory they may hold, and whether any more may start.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "core/error.h"
#include "engine/backend.h"

namespace mcpi {

// Thread-safe. It must outlive its places.
class Admission {
 public:
  struct Limits {
    int jobs;
    int jobs_per_owner;
    u64 bytes;
  };

  // What one job holds, until this is destroyed.
  class Place {
   public:
    Place(Admission& admission, std::optional<OwnerId> owner, u64 bytes)
        : admission_(admission), owner_(owner), bytes_(bytes) {}
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

    // Throws Error at once if there is no room to grow.
    void resize(u64 bytes);

   private:
    Admission& admission_;
    std::optional<OwnerId> owner_;  // Unset if it holds only bytes.
    u64 bytes_;
  };

  explicit Admission(Limits limits) : limits_(limits) {}

  // Throws Error at once if there is none to be had.
  std::unique_ptr<Place> take_place(OwnerId owner, u64 bytes);

  // Counts memory that is already in use, even past the limit. It is not a job.
  std::unique_ptr<Place> hold(u64 bytes);

  // The first reason given is the one that later callers hear.
  void close(const Error& why);

  void await_empty(std::chrono::steady_clock::time_point deadline);

  int jobs() const;
  u64 bytes() const;
  const Limits& limits() const { return limits_; }

 private:
  void grow(u64 from, u64 to);

  const Limits limits_;
  mutable std::mutex mutex_;
  std::condition_variable left_;
  int jobs_ = 0;
  std::map<OwnerId, int> jobs_of_;
  u64 bytes_ = 0;
  std::optional<Error> closed_;
};

}  // namespace mcpi
