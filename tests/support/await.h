// Waits for a backend.
#pragma once

#include <future>

#include "engine/backend.h"

namespace mcpi::test {

// Plain copies share their message, by a count inside libstdc++ that ThreadSanitizer cannot see.
inline Error unshared(const Error& error) { return {error.kind(), error.what()}; }

// What the callback that `start` is given hears. An error is thrown.
template <class T>
T await(const std::function<void(Callback<T>)>& start) {
  const auto promise = std::make_shared<std::promise<std::variant<T, Error>>>();
  start([promise](std::variant<T, Error> outcome) {
    if (Error* error = std::get_if<Error>(&outcome)) *error = unshared(*error);
    promise->set_value(std::move(outcome));
  });
  auto outcome = promise->get_future().get();
  if (const Error* error = std::get_if<Error>(&outcome)) throw unshared(*error);
  return std::get<T>(std::move(outcome));
}

}  // namespace mcpi::test
