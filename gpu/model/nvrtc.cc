#include "gpu/model/nvrtc.h"

#include <dlfcn.h>
#include <nvrtc.h>

#include <array>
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

// The library is never closed, since NVRTC keeps state until the process ends.
void* open_nvrtc() {
  const std::string name = "libnvrtc.so." MCPI_CUDA_MAJOR;
  void* library = dlopen(name.c_str(), RTLD_LAZY);
  if (library == nullptr) library = dlopen((MCPI_CUDA_LIBRARY_DIR "/" + name).c_str(), RTLD_LAZY);
  if (library == nullptr) {
    fail(Error::Kind::kNoDevice,
         "models need NVRTC to run on a GPU, and {} is not on the library path or in {}", name,
         MCPI_CUDA_LIBRARY_DIR);
  }
  return library;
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
  decltype(&nvrtcSetFlowCallback) set_flow_callback = MCPI_FIND(nvrtcSetFlowCallback);
  decltype(&nvrtcCompileProgram) compile = MCPI_FIND(nvrtcCompileProgram);
  decltype(&nvrtcGetProgramLogSize) log_size = MCPI_FIND(nvrtcGetProgramLogSize);
  decltype(&nvrtcGetProgramLog) log = MCPI_FIND(nvrtcGetProgramLog);
  decltype(&nvrtcGetCUBINSize) cubin_size = MCPI_FIND(nvrtcGetCUBINSize);
  decltype(&nvrtcGetCUBIN) cubin = MCPI_FIND(nvrtcGetCUBIN);
  decltype(&nvrtcGetErrorString) describe = MCPI_FIND(nvrtcGetErrorString);
#undef MCPI_FIND

  // NVRTC opens its built-ins by name alone, which finds them off the library path only if they are loaded
  // already. If they are nowhere, the first compile says so.
  Nvrtc() {
    int major = 0;
    int minor = 0;
    Dl_info self{};
    if (version(&major, &minor) != NVRTC_SUCCESS || dladdr(reinterpret_cast<void*>(version), &self) == 0)
      return;
    const std::string builtins = fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    dlopen(std::filesystem::path(self.dli_fname).replace_filename(builtins).c_str(), RTLD_LAZY);
  }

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

using Deadline = std::chrono::steady_clock::time_point;

int is_overdue(void* deadline, void* /*reserved*/) {
  return std::chrono::steady_clock::now() > *static_cast<Deadline*>(deadline);
}

}  // namespace

std::string compile_to_cubin(const std::string& source, const std::string& architecture) {
  static const Nvrtc kNvrtc;

  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const EmbeddedHeader& header : embedded_headers()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  kNvrtc.check(kNvrtc.create(&program, source.c_str(), "model.cu", static_cast<int>(names.size()),
                             texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(kNvrtc.destroy)> owner(&program, kNvrtc.destroy);
  Deadline deadline = std::chrono::steady_clock::now() + kLongestCompile;
  kNvrtc.check(kNvrtc.set_flow_callback(program, is_overdue, &deadline));

  // NVRTC's own cache would write under the server's home.
  const std::string target = "--gpu-architecture=" + architecture;
  const std::array options = {target.c_str(), "--std=c++20", "--device-as-default-execution-space",
                              "--minimal",    "--no-cache",  "--disable-warnings"};
  const nvrtcResult status = kNvrtc.compile(program, options.size(), options.data());
  if (status == NVRTC_SUCCESS) return kNvrtc.read(program, kNvrtc.cubin_size, kNvrtc.cubin);
  if (status == NVRTC_ERROR_CANCELLED) {
    fail(Error::Kind::kNoDevice, "the model took over {} s to compile for a GPU", kLongestCompile.count());
  }
  const bool unusable =
      status == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE || status == NVRTC_ERROR_INVALID_OPTION;
  fail(unusable ? Error::Kind::kNoDevice : Error::Kind::kFailed,
       "NVRTC could not compile for {}: {}: {:.1500}", architecture, kNvrtc.describe(status),
       kNvrtc.read(program, kNvrtc.log_size, kNvrtc.log).c_str());
}

}  // namespace mcpi::gpu
