// NVRTC, which is loaded when first needed so that a server without it still starts. It needs no GPU.
#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace mcpi::gpu {

// All that bear on a cubin, but for its architecture.
inline constexpr std::array kNvrtcOptions = {"--std=c++20", "--device-as-default-execution-space",
                                             "--minimal", "--disable-warnings"};

// The library in use, which this loads. Fails with kNoDevice if NVRTC is missing.
std::filesystem::path nvrtc_file();

// Gives the cubin of generated source for an architecture such as "sm_90". Fails with kNoDevice if NVRTC is
// missing, does not know the architecture, or takes too long. Threads may call it together.
std::string compile_to_cubin(const std::string& source, const std::string& architecture);

}  // namespace mcpi::gpu
