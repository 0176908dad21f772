#include "gpu/opencl/api.h"

#include <dlfcn.h>

namespace mcpi::gpu::opencl {

void* find_function(const char* name) {
  static void* const library = dlopen("libOpenCL.so.1", RTLD_LAZY);  // Never closed: drivers keep threads.
  if (library == nullptr) {
    fail(Error::Kind::kNoDevice,
         "libOpenCL.so.1 could not be loaded; install an OpenCL loader, such as ocl-icd-libopencl1, and your "
         "GPU's OpenCL driver");
  }
  void* const function = dlsym(library, name);
  if (function == nullptr)
    fail(Error::Kind::kNoDevice, "the installed libOpenCL.so.1 has no {}; upgrade it", name);
  return function;
}

Error error_of(const cl::Error& error, std::string_view doing, Error::Kind otherwise) {
  const bool full = error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_OUT_OF_HOST_MEMORY ||
                    error.err() == CL_INVALID_BUFFER_SIZE;
  return {full ? Error::Kind::kFull : otherwise,
          fmt::format("OpenCL {} while {}: {} gave error {}", full ? "ran out of memory" : "failed", doing,
                      error.what(), error.err())};
}

}  // namespace mcpi::gpu::opencl
