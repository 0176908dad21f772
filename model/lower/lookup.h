// Finding a number among rising ones: interpolation, and a draw by weights. Mistakes point where the
// workspace does.
#pragma once

#include "model/lower/array.h"

namespace mcpi::model {

// Linear between the knots `xs`, and level past the ends. `ys` has a cell for each knot.
Term interpolated(Builder& builder, const Term& x, const Array& xs, const Array& ys);

// The same in two directions, where values[i, j] belongs to xs[i] and ys[j].
Term interpolated(Builder& builder, const Term& x, const Term& y, const Array& xs, const Array& ys,
                  const Array& values);

// An index from 1, with a chance in proportion to its weight. If `conditional`, the draw may be discarded.
Value weighted_choice(Builder& builder, const Array& weights, bool conditional);

}  // namespace mcpi::model
