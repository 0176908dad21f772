// Tells ThreadSanitizer of an order that gRPC guarantees. It cannot see one itself, since the system's gRPC
// is not instrumented. In any other build these do nothing.
#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace mcpi::server {

// What a thread did before it hands an object to gRPC comes before what any thread does after it is handed
// back.
inline void hand_to_grpc([[maybe_unused]] void* object) {
#ifdef __SANITIZE_THREAD__
  __tsan_release(object);
#endif
}

inline void take_from_grpc([[maybe_unused]] void* object) {
#ifdef __SANITIZE_THREAD__
  __tsan_acquire(object);
#endif
}

}  // namespace mcpi::server
