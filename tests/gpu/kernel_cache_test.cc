// The cache of kernels on disk, with stand-ins for NVRTC. None of this needs a GPU.
#include "gpu/model/kernel_cache.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "gpu/model/module.h"
#include "tests/support/await.h"

namespace mcpi::gpu {
namespace {

namespace fs = std::filesystem;

// Sets a variable while it lives.
// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs meanwhile.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* const before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};
// NOLINTEND(concurrency-mt-unsafe)

class OnDisk : public testing::Test {
 protected:
  OnDisk() {
    fs::create_directories(root);
    std::ofstream(nvrtc) << "one build";
  }
  ~OnDisk() override { fs::remove_all(root); }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  fs::path root = testing::TempDir() + "mcpi-cache-" + std::to_string(getpid());
  fs::path folder = root / "cache" / "kernels";
  fs::path nvrtc = root / "libnvrtc.so";
  DiskCache disk{folder, 3500};
  int loads = 0;
  KernelCache kernels{folder, [this] { return ++loads, nvrtc; }};
};

TEST_F(OnDisk, AValueIsTheUsersOwn) {
  EXPECT_EQ(disk.read("key"), std::nullopt);
  EXPECT_FALSE(fs::exists(folder));
  const std::string value("any\0bytes\n", 10);
  disk.write("key", value);
  EXPECT_EQ(disk.read("key"), value);
  EXPECT_EQ(disk.read("other"), std::nullopt);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(files().at(0)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(OnDisk, AFolderThatOthersCanWriteIsNotUsed) {
  disk.write("key", "value");
  fs::permissions(folder, fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(disk.read("key"), std::nullopt);
  disk.write("other", "value");
  EXPECT_EQ(files().size(), 1);
}

TEST_F(OnDisk, ADamagedValueIsMissingUntilItIsWrittenAgain) {
  for (const int size : {0, 10, 64, 68, 70, 5000}) {
    disk.write("key", "value");
    ASSERT_EQ(disk.read("key"), "value");
    fs::resize_file(files().at(0), size);
    EXPECT_EQ(disk.read("key"), std::nullopt) << size;
  }
  disk.write("key", "value");
  std::fstream(files().at(0)).seekp(66) << 'x';
  EXPECT_EQ(disk.read("key"), std::nullopt);
}

TEST_F(OnDisk, AFolderThatCannotBeWrittenIsHarmless) {
  const DiskCache under_a_file(nvrtc / "kernels", 3500);
  under_a_file.write("key", "value");
  EXPECT_EQ(under_a_file.read("key"), std::nullopt);

  disk.write("key", "value");
  fs::permissions(folder, fs::perms::owner_write, fs::perm_options::remove);
  disk.write("key", "value");
  EXPECT_EQ(disk.read("key"), "value");
  fs::permissions(folder, fs::perms::owner_all);
}

TEST_F(OnDisk, TheValuesUsedLongestAgoGoAndNoOtherFile) {
  const std::string value(1000, 'x');
  for (const char* key : {"a", "b", "c", "d"}) {
    disk.write(key, value);
    std::ofstream(folder / "notes.txt") << value;
    for (const fs::path& file : files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    EXPECT_EQ(disk.read("a"), value);
  }
  EXPECT_EQ(disk.read("b"), std::nullopt);
  EXPECT_EQ(disk.read("c"), value);
  EXPECT_EQ(disk.read("d"), value);
  EXPECT_TRUE(fs::exists(folder / "notes.txt"));
}

TEST_F(OnDisk, RacingWritersLeaveOneWholeValue) {
  const DiskCache roomy(folder, 1 << 20);
  std::vector<std::jthread> writers;
  for (const char letter : {'a', 'b', 'c'}) {
    writers.emplace_back([&, letter] {
      for (int i = 0; i < 20; ++i) {
        roomy.write("key", std::string(50'000, letter));
        const std::string value = roomy.read("key").value_or("missing");
        EXPECT_EQ(std::ranges::count(value, value[0]), 50'000);
      }
    });
  }
  writers.clear();
  EXPECT_EQ(files().size(), 1);
}

TEST_F(OnDisk, AKernelIsFoundOnlyForWhatMadeIt) {
  kernels.keep("source", "sm_90", "cubin");
  EXPECT_EQ(kernels.find("source", "sm_90"), "cubin");
  EXPECT_EQ(kernels.find("source 2", "sm_90"), std::nullopt);
  EXPECT_EQ(kernels.find("source", "sm_80"), std::nullopt);
  {
    const Variable path("LD_LIBRARY_PATH", root / "another toolkit");
    EXPECT_EQ(kernels.find("source", "sm_90"), std::nullopt);
  }
  std::ofstream(nvrtc) << "a later build";
  EXPECT_EQ(kernels.find("source", "sm_90"), std::nullopt);
}

TEST_F(OnDisk, ALaterCompilerNeitherCompilesNorLoadsNvrtc) {
  for (const u64 later : {0, 1}) {
    Compiler compiler({.build = cuda_build(
                           kernels, [](const auto& source, const auto& target) { return source + target; })});
    const auto module = test::await<std::shared_ptr<Module>>(
        [&](const auto& done) { compiler.request(this, "source for ", "sm_90", done); });
    EXPECT_EQ(dynamic_cast<CudaModule&>(*module).cubin(), "source for sm_90");
    EXPECT_EQ(compiler.counts(this).compiles, 1 - later);
    EXPECT_EQ(compiler.counts(this).cache_hits, later);
    EXPECT_EQ(loads, 1);
  }
}

TEST_F(OnDisk, TheSettingChoosesTheFolder) {
  const auto keeps_in = [](std::string_view setting, const fs::path& place) {
    if (const auto cache = KernelCache::open(setting)) cache->keep("source", "sm_90", "cubin");
    return KernelCache(place).find("source", "sm_90") == "cubin";
  };
  const Variable home("HOME", root);
  const Variable caches("XDG_CACHE_HOME", root / "caches");
  EXPECT_FALSE(KernelCache::open("off"));
  EXPECT_TRUE(keeps_in(folder.native(), folder));
  EXPECT_TRUE(keeps_in("on", root / "caches/mcpi/kernels"));
  const Variable relative("XDG_CACHE_HOME", "caches");
  EXPECT_TRUE(keeps_in("on", root / ".cache/mcpi/kernels"));
  const Variable homeless("HOME", "");
  EXPECT_FALSE(KernelCache::open("on"));
}

}  // namespace
}  // namespace mcpi::gpu
