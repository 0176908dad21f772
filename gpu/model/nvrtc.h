// NVRTC, which is loaded when first needed so that a server without it still starts. It needs no GPU.
#pragma once

#include <string>

namespace mcpi::gpu {

// Tells one build of NVRTC from another, for a cache's key. It loads the library, but compiles nothing. Fails
// with kNoDevice if NVRTC is missing.
std::string nvrtc_identity();

// Gives the cubin of generated source for an architecture such as "sm_90". Fails with kNoDevice if NVRTC is
// missing, does not know the architecture, or takes too long. Threads may call it together.
std::string compile_to_cubin(const std::string& source, const std::string& architecture);

}  // namespace mcpi::gpu
