// The table of operations. All that the compiler and the back ends know of one is in its row.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/portable.h"
#include "model/ir/op.h"
#include "model/ir/range_rules.h"

namespace mcpi::model {

// What a machine must tell apart. It treats all draws alike, and all arithmetic, so new ones need no new
// code.
enum class Form : std::uint8_t {
  kLiteral,
  kValue,
  kLoop,
  kEnd,
  kLeave,
  kLoad,
  kStore,
  kIndex,
  kNext,
  kDraw,        // A function of the coordinate's word, and perhaps of a and b.
  kArithmetic,  // A function of a, b and c alone.
};

// The first two set the size of a model's tiles, which checkpoints rely on: never change a released one's.
struct Price {
  int limit = 1;  // Against kMaxCost, in simple operations.
  int cpu = 0;    // The time that a CPU takes beyond that, in the same unit.
  int gpu = 3;    // In machine instructions.
};

// How what it gives follows its operands.
enum class Continuity : std::uint8_t {
  kSmooth,
  kKinked,   // Its slope may jump.
  kStepped,  // It is constant between jumps.
  kCutInA,   // It may jump as `a` passes 0.
  kChoice,   // It jumps between b and c.
};

using Slopes = std::array<double, 3>;  // By a, b and c.

struct Symbol;
using WriteSlopes = void (*)(const Symbol& a, const Symbol& b, const Symbol& y, Symbol* slopes);

struct Operation {
  Op op = Op::kCount;
  Form form = Form::kArithmetic;
  std::string_view name;  // In listings, by which checkpoints know a model: never change a released one.
  int operands = 0;       // It reads that many of a, b and c.
  Price price;

  // Its meaning, in double precision. Operands that it does not read are ignored.
  Meaning value = nullptr;                                             // Of arithmetic.
  Slopes (*slopes)(double a, double b, double c, double y) = nullptr;  // Of arithmetic that gave y.
  double (*quantile)(double a, double b, u32 word) = nullptr;          // Of a draw.
  RangeRule range = nullptr;                                           // Of either.

  // Writes the code for the same slopes. Not for a draw, whose rule is in model/derive/tangents.cc.
  WriteSlopes write_slopes = nullptr;
  Continuity continuity = Continuity::kSmooth;

  // Of a draw that is slow without a table: the words of a DrawTable, or none. See fixed_draws.h.
  std::vector<u32> (*tabulate)(double a, double b) = nullptr;

  bool on_integers = false;    // Whether it takes whole numbers to whole numbers, and may work in kInteger.
  bool is_comparison = false;  // Whether it gives 1 or 0.

  std::string_view spelling;  // How a model writes it, such as "+" or "gamma", if messages should show that.
  std::string_view
      parameters;          // If there are any, `spelling` is a function of the language that is just this.
  std::string_view drawn;  // What messages call a draw's value.

  // An expression for CUDA and OpenCL C alike, whose fields gpu/model/source_writer.cc fills. If it is empty,
  // devices have a function of `name`.
  std::string_view device;
  bool always_inlined = false;  // Otherwise a large kernel calls it, to compile sooner.
  bool exact_on_gpu = false;    // Whether a GPU finds the host's whole numbers, as indices and bounds need.
  bool in_double = false;       // Whether a device may work it out in double, whatever the precision.

  bool writes_register() const {
    return form != Form::kEnd && form != Form::kLeave && form != Form::kStore && form != Form::kNext;
  }
};

extern const std::array<Operation, static_cast<std::size_t>(Op::kCount)> kOperations;

inline const Operation& info(Op op) { return kOperations[static_cast<std::size_t>(op)]; }

}  // namespace mcpi::model
