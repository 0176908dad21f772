// Waits for a backend.
#pragma once

#include <future>

#include "engine/backend.h"

namespace mcpi::test {

// What the callback that `start` is given hears. An error is thrown.
template <class T>
T await(const std::function<void(Callback<T>)>& start) {
  const auto promise = std::make_shared<std::promise<std::variant<T, Error>>>();
  start([promise](auto outcome) { promise->set_value(std::move(outcome)); });
  auto outcome = promise->get_future().get();
  if (const Error* error = std::get_if<Error>(&outcome)) throw Error(*error);
  return std::get<T>(std::move(outcome));
}

}  // namespace mcpi::test
