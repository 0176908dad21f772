// Arithmetic on whole tables. Mistakes point where the workspace does.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/lower/array.h"

namespace mcpi::model {

std::string describe(Shape shape);  // Such as "a 2 by 3 matrix".

// It may be called after the expression that made it has ended, so it holds copies of what it needs.
using CellFunction = std::function<Value(std::span<const Value>)>;

// Applies the function to the operands' cells, with numbers spread over the tables. It may read `others` too.
Term cellwise(Builder& builder, std::vector<Term> operands, const CellFunction& function,
              std::span<const Array> others = {});

// The same for a function that draws, and so runs just once for each cell, in row order.
Term cellwise_draws(Builder& builder, std::vector<Term> operands, const CellFunction& function);

// One of kAdd, kMultiply, kMin and kMax, over all the cells.
Value reduce(Builder& builder, Op op, const Array& table);

Array running_sums(Builder& builder, const Array& vector);
Array row_of(Builder& builder, const Array& matrix, Value row);
Array transposed(Builder& builder, const Array& table);

// As in NumPy, a vector is a row on the left and a column on the right.
Term matrix_product(Builder& builder, const Array& left, const Array& right);

}  // namespace mcpi::model
