// From exceptions to the outcomes that a Callback takes.
#pragma once

#include <exception>
#include <variant>

#include "core/error.h"

namespace mcpi::gpu {

template <class Work>
auto outcome_of(const Work& work) -> std::variant<decltype(work()), Error> {
  try {
    return work();
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    return Error(Error::Kind::kFailed, error.what());
  }
}

}  // namespace mcpi::gpu
