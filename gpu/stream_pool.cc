#include "gpu/stream_pool.h"

#include <algorithm>

#include "core/error.h"

namespace mcpi::gpu {
namespace {

constexpr std::chrono::milliseconds kLongestSpin{5};

}  // namespace

StreamPool::StreamPool(int ordinal, int streams) : ordinal_(ordinal) {
  check(cudaSetDevice(ordinal), "choosing a device");
  streams_.resize(streams);
  for (Stream& stream : streams_) {
    check(cudaMemsetAsync(stream.running.get(), 0, kMaxSliceReplicates * sizeof(RunningSum),
                          stream.handle.get()),
          "clearing memory");
    free_.push_back(&stream);
  }
}

void StreamPool::run(const Launch& launch, Read read, Callback<Tally> done) {
  Stream& stream = lease();
  const Clock::time_point launched = Clock::now();
  try {
    check(cudaSetDevice(ordinal_), "choosing a device");
    launch(stream.workspace());
    check(cudaEventRecord(stream.finished.get(), stream.handle.get()), "launching a slice");
  } catch (const Error& error) {
    release(stream);
    done(error);
    return;
  }
  waiter_.push([this, &stream, launched, read = std::move(read), done = std::move(done)] {
    std::variant<Tally, Error> outcome = await(stream, read, launched);
    release(stream);
    done(std::move(outcome));
  });
}

StreamPool::Stream& StreamPool::lease() {
  const std::lock_guard lock(mutex_);
  Stream* stream = free_.at(free_.size() - 1);
  free_.pop_back();
  return *stream;
}

void StreamPool::release(Stream& stream) {
  const std::lock_guard lock(mutex_);
  free_.push_back(&stream);
}

std::variant<Tally, Error> StreamPool::await(const Stream& stream, const Read& read,
                                             Clock::time_point launched) {
  return attempt([&] {
    check(cudaSetDevice(ordinal_), "choosing a device");
    // Waking from sleep takes time. A slice queued behind this one hides that; with none, a client is
    // waiting.
    const Clock::time_point spin_until = Clock::now() + kLongestSpin;
    while (waiter_.empty() && Clock::now() < spin_until &&
           cudaEventQuery(stream.finished.get()) == cudaErrorNotReady) {
    }
    check(cudaEventSynchronize(stream.finished.get()), "running a slice");

    // Slices overlap only at their ends, so each is charged from the end of the one before.
    const Clock::time_point now = Clock::now();
    Tally tally = read(stream.workspace());
    tally.time = now - std::max(launched, std::exchange(last_finished_, now));
    return tally;
  });
}

}  // namespace mcpi::gpu
