// The logs of gRPC and protobuf, which otherwise go to stderr.
#pragma once

#include <string>

namespace mcpi::proto {

// `library` is "grpc" or "protobuf". It is called on any thread, and while the process exits.
using LibraryLog = void (*)(const char* library, const std::string& message);

// For a program's start, and once only.
void divert_library_log(LibraryLog log);

}  // namespace mcpi::proto
