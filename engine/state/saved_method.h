// A change of variables in a saved state.
#pragma once

#include "engine/state/bytes.h"
#include "model/adapt/method.h"

namespace mcpi {

void save_method(const model::Method& method, ByteWriter& out);

// Refuses one that does not fit a model of this dimension.
model::Method restore_method(int dimension, ByteReader& in);

}  // namespace mcpi
