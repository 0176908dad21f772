#include "gpu/model/nvrtc.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/error.h"
#include "gpu/model/embedded_headers.h"

namespace mcpi::gpu {
namespace {

// A backstop behind the limits in shape.cc. NVRTC looks at it only between its passes.
constexpr std::chrono::seconds kLongestCompile{30};

// Releases, numbered as CUDA numbers them.
constexpr int kOldestRelease = 12040;  // The first with --minimal.
constexpr int kFirstWithCache = 12090;

// The build's own major release, or else the other if the driver can load what that compiles. The library is
// never closed, since NVRTC keeps state until the process ends.
void* open_nvrtc() {
  constexpr int kOwn = CUDART_VERSION / 1000;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  for (const int major : {kOwn, kOwn == 12 ? 13 : 12}) {
    if (driver != 0 && major > driver / 1000) continue;
    const std::string name = fmt::format("libnvrtc.so.{}", major);
    for (const std::filesystem::path folder : {"", MCPI_NVRTC_FOLDER}) {
      if (void* library = dlopen((folder / name).c_str(), RTLD_LAZY)) return library;
    }
  }
  fail(Error::Kind::kNoDevice,
       "models need NVRTC to run on a GPU, and libnvrtc.so.{0} is not on the library path. If pip installed "
       "mcpi, run `pip install nvidia-cuda-nvrtc-cu12`; otherwise install the CUDA {0} toolkit",
       kOwn);
}

class Nvrtc {
  void* library_ = open_nvrtc();

  template <class Function>
  Function* find(const char* name) const {
    void* symbol = dlsym(library_, name);
    if (symbol == nullptr) fail(Error::Kind::kNoDevice, "the installed NVRTC has no {}", name);
    return reinterpret_cast<Function*>(symbol);
  }

 public:
#define MCPI_FIND(name) find<decltype(name)>(#name)
  decltype(&nvrtcVersion) version = MCPI_FIND(nvrtcVersion);
  decltype(&nvrtcCreateProgram) create = MCPI_FIND(nvrtcCreateProgram);
  decltype(&nvrtcDestroyProgram) destroy = MCPI_FIND(nvrtcDestroyProgram);
  decltype(&nvrtcCompileProgram) compile = MCPI_FIND(nvrtcCompileProgram);
  decltype(&nvrtcGetProgramLogSize) log_size = MCPI_FIND(nvrtcGetProgramLogSize);
  decltype(&nvrtcGetProgramLog) log = MCPI_FIND(nvrtcGetProgramLog);
  decltype(&nvrtcGetCUBINSize) cubin_size = MCPI_FIND(nvrtcGetCUBINSize);
  decltype(&nvrtcGetCUBIN) cubin = MCPI_FIND(nvrtcGetCUBIN);
  decltype(&nvrtcGetErrorString) describe = MCPI_FIND(nvrtcGetErrorString);
#undef MCPI_FIND
  // Null before 12.8.
  decltype(&nvrtcSetFlowCallback) set_flow_callback =
      reinterpret_cast<decltype(&nvrtcSetFlowCallback)>(dlsym(library_, "nvrtcSetFlowCallback"));

  int major = 0;
  int minor = 0;
  std::filesystem::path file;

  Nvrtc() {
    check(version(&major, &minor));
    if (Dl_info self{}; dladdr(reinterpret_cast<void*>(version), &self) != 0) file = self.dli_fname;
    if (release() < kOldestRelease) {
      fail(Error::Kind::kNoDevice,
           "models need NVRTC 12.4 or later to run on a GPU, and {} is {}.{}; upgrade it", file.string(),
           major, minor);
    }
    // NVRTC opens its built-ins by name alone, which finds them off the library path only if they are loaded
    // already. If they are nowhere, the first compile says so.
    const std::string builtins = fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    dlopen((file.parent_path() / builtins).c_str(), RTLD_LAZY);
  }

  int release() const { return 1000 * major + 10 * minor; }

  void check(nvrtcResult status) const {
    if (status != NVRTC_SUCCESS) fail(Error::Kind::kFailed, "NVRTC failed: {}", describe(status));
  }

  std::string read(nvrtcProgram program, decltype(log_size) get_size, decltype(log) get) const {
    std::size_t size = 0;
    check(get_size(program, &size));
    std::string bytes(size, '\0');
    check(get(program, bytes.data()));
    return bytes;
  }
};

const Nvrtc& loaded_nvrtc() {
  static const Nvrtc kNvrtc;
  return kNvrtc;
}

using Deadline = std::chrono::steady_clock::time_point;

int is_overdue(void* deadline, void* /*reserved*/) {
  return std::chrono::steady_clock::now() > *static_cast<Deadline*>(deadline);
}

}  // namespace

std::filesystem::path nvrtc_file() { return loaded_nvrtc().file; }

std::string compile_to_cubin(const std::string& source, const std::string& architecture) {
  const Nvrtc& nvrtc = loaded_nvrtc();

  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const EmbeddedHeader& header : embedded_headers()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  nvrtc.check(nvrtc.create(&program, source.c_str(), "model.cu", static_cast<int>(names.size()), texts.data(),
                           names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(nvrtc.destroy)> owner(&program, nvrtc.destroy);
  Deadline deadline = std::chrono::steady_clock::now() + kLongestCompile;
  if (nvrtc.set_flow_callback != nullptr)
    nvrtc.check(nvrtc.set_flow_callback(program, is_overdue, &deadline));

  const std::string target = "--gpu-architecture=" + architecture;
  std::vector options(kNvrtcOptions.begin(), kNvrtcOptions.end());
  options.push_back(target.c_str());
  // NVRTC's own cache would write under the server's home.
  if (nvrtc.release() >= kFirstWithCache) options.push_back("--no-cache");
  const nvrtcResult status = nvrtc.compile(program, static_cast<int>(options.size()), options.data());
  if (status == NVRTC_SUCCESS) return nvrtc.read(program, nvrtc.cubin_size, nvrtc.cubin);
  if (status == NVRTC_ERROR_CANCELLED) {
    fail(Error::Kind::kNoDevice, "the model took over {} s to compile for a GPU", kLongestCompile.count());
  }
  const bool unusable =
      status == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE || status == NVRTC_ERROR_INVALID_OPTION;
  fail(unusable ? Error::Kind::kNoDevice : Error::Kind::kFailed,
       "NVRTC {}.{} could not compile for {}{}: {}: {:.1500}", nvrtc.major, nvrtc.minor, architecture,
       status == NVRTC_ERROR_INVALID_OPTION ? ", which may need a newer one" : "", nvrtc.describe(status),
       nvrtc.read(program, nvrtc.log_size, nvrtc.log).c_str());
}

}  // namespace mcpi::gpu
