#include "tests/support/conformance.h"

#include <hwy/targets.h>

#include "cpu/cpu_backend.h"
#include "tests/support/jobs.h"

namespace mcpi::test {
namespace {

Subject on_cpu(std::int64_t target, int threads, u64 longest_count) {
  const auto open = [=] {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    Backends backends = only(cpu::make_backend(threads));
    EXPECT_EQ(backends.list[0]->device().architecture, hwy::TargetName(target));
    return backends;
  };
  return {fmt::format("{}_{}_threads", hwy::TargetName(target), threads), open, longest_count};
}

// Every instruction set that this processor has, and the best of them on several threads.
std::vector<Subject> cpu_subjects() {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::vector<Subject> subjects = {on_cpu(targets.front(), 2, 6'000'000'000),
                                   on_cpu(targets.front(), 7, 1'000'003)};
  for (const std::int64_t target : targets) subjects.push_back(on_cpu(target, 1, 1'000'003));
  return subjects;
}

INSTANTIATE_TEST_SUITE_P(Cpu, Conformance, testing::ValuesIn(cpu_subjects()), subject_name);

}  // namespace
}  // namespace mcpi::test
