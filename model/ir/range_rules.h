// Interval arithmetic. A rule gives a range that holds, to rounding, every finite value of an operation whose
// operands lie in theirs.
#pragma once

#include "core/moments/value_range.h"

namespace mcpi::model {

using Meaning = double (*)(double a, double b, double c);

struct OperandRanges {
  ValueRange a;
  ValueRange b;
  ValueRange c;
  bool b_is_a = false;  // Whether they are one number, as in a square.
};

using RangeRule = ValueRange (*)(Meaning value, const OperandRanges& operands);

inline constexpr ValueRange kNoValue = {ValueRange().high, ValueRange().low};

ValueRange hull(ValueRange a, ValueRange b);

namespace range_rule {

ValueRange unbounded(Meaning value, const OperandRanges& operands);
ValueRange not_negative(Meaning value, const OperandRanges& operands);
ValueRange zero_to_one(Meaning value, const OperandRanges& operands);
ValueRange within_one(Meaning value, const OperandRanges& operands);

// For what rises or falls with each of a and b, whatever the other is; and for what does so with their sizes.
ValueRange monotonic(Meaning value, const OperandRanges& operands);
ValueRange by_size(Meaning value, const OperandRanges& operands);

ValueRange product(Meaning value, const OperandRanges& operands);
ValueRange quotient(Meaning value, const OperandRanges& operands);
ValueRange power(Meaning value, const OperandRanges& operands);
ValueRange just_a(Meaning value, const OperandRanges& operands);
ValueRange b_or_c(Meaning value, const OperandRanges& operands);
ValueRange whole_up_to_a(Meaning value, const OperandRanges& operands);

}  // namespace range_rule
}  // namespace mcpi::model
