// What model/model.h promises of its messages, checked for the tests and the fuzzer alike.
#pragma once

#include <string>
#include <string_view>

namespace mcpi::model {

// The first promise that is broken, or an empty string.
std::string broken_promise(std::string_view message);

}  // namespace mcpi::model
