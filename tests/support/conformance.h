// The suite that every backend must pass.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "engine/schedule/engine.h"

namespace mcpi::test {

struct Subject {
  std::string name;
  std::function<Backends()> open;  // With no backend in it, the tests are skipped for its `why_no_gpu`.
  u64 longest_count;               // Longer golden counts are left to faster subjects.
  u64 shared_count = 20'000'001;   // Enough for a job to take several turns.
};

class Conformance : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override;

  // Through the first backend, one slice at a time.
  std::shared_ptr<Kernel> prepare(const Problem& problem) const;
  static Tally run(Kernel& kernel, const Slice& slice);
  std::vector<u64> run(const Sampling& sampling, const Slice& slice) const;
  u64 run_in_slices(const Sampling& sampling, u64 begin, u64 end, u64 slice_size) const;

  // Through an engine, which takes over the backends at the first call.
  Engine& engine();
  Summary summary_of(const Request& request);

  // `whole` is the request's unbroken run, and this one is broken after `samples`.
  void expect_the_same_when_continued(Request request, u64 samples, const Estimate& whole);

  static bool affords(u64 samples) { return samples <= GetParam().longest_count; }

  Backends backends;

 private:
  std::unique_ptr<Engine> engine_;
};

inline std::string subject_name(const testing::TestParamInfo<Subject>& subject) { return subject.param.name; }

}  // namespace mcpi::test
