// The promises of model/ir/program.h and model/model.h, checked for the tests and the fuzzer alike.
#pragma once

#include <string>
#include <string_view>

#include "model/model.h"

namespace mcpi::model {

// Each gives the first promise that is broken, or an empty string.
std::string broken_promise(const Model& model);
std::string broken_promise(std::string_view message);

}  // namespace mcpi::model
