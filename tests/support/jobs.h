// Ways to run a job and see what it says.
#pragma once

#include <gmock/gmock.h>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/schedule/engine.h"

namespace mcpi::test {

// Thread-safe.
class Recorder final : public Listener {
 public:
  void on_estimate(const Estimate& estimate) override;
  void on_error(const Error& error) override;

  // These wait, and throw the job's error if it has one.
  Estimate first();
  Estimate last();

  bool ended();
  std::vector<Estimate> estimates();

 private:
  bool has_ended() const;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Estimate> estimates_;
  std::optional<Error> error_;
};

std::shared_ptr<Recorder> submit(Engine& engine, const Request& request);

Backends only(std::unique_ptr<Backend> backend);

// Runs a job on this thread in slices of `slice_size`, to its end or until it has taken `most_slices`.
Estimate run_inline(const Request& request, u64 slice_size = 1 << 20, u64 most_slices = ~u64{0},
                    const Caps& caps = {});

// By sample and result, for a request of a pseudo-random sampler.
std::vector<double> rows_of(Request request);

// Matches a callable that throws such an Error.
inline auto throws(Error::Kind kind, const std::string& words) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::kind, kind),
                                               testing::Property(&Error::what, testing::HasSubstr(words))));
}

// Matches a list of warnings that has such a one.
inline auto has_warning(Warning::Code code) {
  return testing::Contains(testing::Field(&Warning::code, code));
}

}  // namespace mcpi::test
