#include "engine/schedule/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace mcpi {
namespace {

// A line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH, and names no controllers in version 2. A container
// may see its own group at the top, under a path that does not exist for it.
std::vector<std::filesystem::path> control_groups(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> groups;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(list, number, ':') && std::getline(list, controllers, ':') && std::getline(list, path);) {
    groups.push_back(root / "sys/fs/cgroup" / controllers);
    for (const auto& name : std::filesystem::path(path).relative_path())
      groups.push_back(groups.back() / name);
  }
  return groups;
}

// The numbers that a file starts with. A missing file has none, nor has "max" or "-1", which mean no limit.
std::vector<u64> numbers_in(const std::filesystem::path& path) {
  std::vector<u64> numbers;
  std::ifstream file(path);
  for (std::int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

}  // namespace

int usable_processors(const std::filesystem::path& root) {
  cpu_set_t allowed{};
  const bool fits_mask = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  u64 processors = fits_mask ? CPU_COUNT(&allowed) : std::thread::hardware_concurrency();
  for (const std::filesystem::path& group : control_groups(root)) {
    std::vector<u64> quota_and_period;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      std::ranges::copy(numbers_in(group / name), std::back_inserter(quota_and_period));
    }
    if (quota_and_period.size() != 2) continue;
    processors = std::min(processors, divide_up(quota_and_period[0], quota_and_period[1]));
  }
  return std::max(static_cast<int>(processors), 1);
}

u64 usable_memory(const std::filesystem::path& root) {
  u64 bytes = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const std::filesystem::path& group : control_groups(root)) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      for (const u64 limit : numbers_in(group / name)) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

}  // namespace mcpi
