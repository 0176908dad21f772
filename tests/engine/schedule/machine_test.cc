#include "engine/schedule/machine.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace mcpi {
namespace {

class MachineTest : public testing::Test {
 protected:
  ~MachineTest() override { std::filesystem::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }

  std::filesystem::path root = testing::TempDir() + "mcpi-machine-" + std::to_string(getpid());
};

TEST_F(MachineTest, TheTightestOfAGroupAndItsParentsHolds) {
  write("proc/self/cgroup", "0::/pods/one");
  write("sys/fs/cgroup/pods/one/memory.max", "max");
  write("sys/fs/cgroup/pods/one/cpu.max", "max 100000");
  write("sys/fs/cgroup/pods/memory.max", "5000000");
  write("sys/fs/cgroup/pods/cpu.max", "50000 100000");
  EXPECT_EQ(usable_memory(root), 5'000'000);
  EXPECT_EQ(usable_processors(root), 1);
}

TEST_F(MachineTest, AContainerFindsItsFirstVersionGroupAtTheTop) {
  write("proc/self/cgroup", "4:memory:/docker/f00\n3:cpu,cpuacct:/docker/f00");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  EXPECT_EQ(usable_memory(root), 7'000'000);
  EXPECT_EQ(usable_processors(root), 1);
}

TEST_F(MachineTest, WithNoLimitsItIsTheMachine) {
  const int processors = usable_processors(root);
  write("proc/self/cgroup", "4:memory:/\n3:cpu:/");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(usable_memory(root), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  EXPECT_EQ(usable_processors(root), processors);
}

}  // namespace
}  // namespace mcpi
