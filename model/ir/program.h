// A checked model, as back ends run it: a register machine with counted loops and no branches.
//
// One sample runs `code` from top to bottom and then reads each result from its register. Numbers that depend
// only on params and data are worked out beforehand and lie in one array of doubles, here called `values`, so
// new params or new data of the same shape give the same program with other values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mcpi::model {

// An index into Program::registers. Only kCopy ever writes a register that another instruction also writes;
// that is how loops carry values. Every register is written before it is read.
using Register = int;
inline constexpr Register kNoRegister = -1;

// An instruction converts its operands to the type of its `out`, and works in that type. The first three
// types are uniform: the same in every sample. Holding all of those in doubles is always right.
enum class Type : std::uint8_t {
  kInteger,  // Fits 32 bits. Written only by kLoop, kLiteral, kCopy, kNegate, kAbs, kAdd, kSubtract,
             // kMultiply, kMin and kMax, whose operands are then kInteger too (kLoop's may be kDouble).
  kDouble,   // A double in both precisions, because an index or a loop bound is made from it.
  kUniform,  // A real number in the run's precision.
  kVarying,  // The same, but it differs between samples. Any of its operands may be uniform.
};

// Unless it says otherwise, an operation sets `out` from `a`, `b` and `c`.
enum class Op : std::uint8_t {
  // These two come before all other instructions.
  kLiteral,  // `number`, which may be infinite or NaN
  kValue,    // values[n]

  // Runs the instructions up to the matching kEnd with out = a, a + 1, ..., b; not at all if b < a. The
  // bounds are uniform whole numbers that the body does not change. It makes at most `n` passes.
  kLoop,
  kEnd,

  // Indices start at 0. A uniform index is a whole number, proven to be in range. A varying one is either
  // that or NaN: then kLoad gives NaN, and kStore sets every cell of that sample's table to NaN.
  kLoad,   // out = tables[n][a]
  kStore,  // tables[n][a] = b
  kIndex,  // a - 1 if a is a whole number from 1 to n, else NaN. Always varying.

  // Moves on to the sample's next coordinate; the first kNext moves to coordinate 0. The draws after it, of
  // which there may be none or several, read that coordinate's word w as u = (w + 1/2) / 2^32.
  kNext,
  kDrawUniform,       // u, kept below 1 when rounded to single precision
  kDrawComplement,    // 1 - u, which is kDrawUniform of the word ~w
  kDrawNormal,        // the standard normal quantile of u
  kDrawExponential,   // -log(1 - u)
  kDrawInteger,       // floor(a * u), worked in double in both precisions
  kDrawPoisson,       // the Poisson quantile of u for the mean a; NaN unless 0 <= a <= kMaxPoissonMean
  kDrawFixedPoisson,  // the same for the mean values[n], so it can be tabulated once for the run

  kCopy,
  kNegate,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,

  // A NaN must never pass for a number, so unlike their namesakes in C these give NaN if a or b is NaN.
  kMin,
  kMax,
  kLess,  // Comparisons otherwise give 1 or 0.
  kLessEqual,
  kEqual,
  kNotEqual,
  kSelect,  // NaN if a is NaN, else b if a is not 0, else c. The side not chosen has no effect.

  // As in <cmath>, under the name that name_of gives. Of a and b:
  kPow,
  kAtan2,
  kHypot,
  // Of a:
  kAbs,
  kFloor,
  kSqrt,
  kCbrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kLog2,
  kLog10,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kAsinh,
  kAcosh,
  kAtanh,
  kErf,
  kErfc,
  kLgamma,
  kTgamma,
};

constexpr bool is_draw(Op op) { return op >= Op::kDrawUniform && op <= Op::kDrawFixedPoisson; }

// Whether `out` is a function of a, b and c alone, as `calculate` in model/ir/arithmetic.h defines it.
constexpr bool is_arithmetic(Op op) { return op >= Op::kCopy; }

// In lower case: "add", "draw_normal", and from kPow on the C function's name, such as "fabs".
const char* name_of(Op op);

struct Instruction {
  Op op = Op::kEnd;
  Register out = kNoRegister;  // Fields that the operation does not use keep these defaults.
  Register a = kNoRegister;
  Register b = kNoRegister;
  Register c = kNoRegister;
  int n = 0;
  double number = 0;
  int where = 0;  // The place in the model's text, for messages only.
};

struct Table {
  int size = 0;
  // A writable table belongs to one sample and holds varying numbers; the program stores to a cell before it
  // loads it. Any other table is values[offset] to values[offset + size - 1].
  bool writable = false;
  int offset = 0;
  bool constant = false;  // Holds nothing from params, data or a sample, so a loop's bound may come from it.
};

// What is averaged. Its register already includes the weight of the `over` variables, and may be uniform or
// shared with another result.
struct Result {
  std::string name;
  Register value = kNoRegister;
  bool constant = false;   // Provably the same in every sample, so one sample gives it exactly.
  bool indicator = false;  // Provably 0 or 1 wherever it is finite.
};

// A function of the means of some results, for model/eval/report.h to evaluate. Back ends need only
// `results`: the covariance of each pair of them is wanted.
struct Report {
  std::string name;
  std::vector<int> results;  // Distinct indices into Program::results.

  // Straight-line code with registers of its own, of which means[k] starts as the mean of results[k].
  std::vector<Instruction> code;
  std::vector<Register> means;
  Register value = kNoRegister;
  int registers = 0;
};

// Where a sample leaves an `over` variable: in a register, or in a table if it is a vector.
struct Variable {
  std::string name;
  Register value = kNoRegister;
  int table = -1;
  int where = 0;  // As for the instructions that draw it.
};

struct Program {
  std::vector<Type> registers;
  std::vector<Table> tables;
  std::vector<Instruction> code;
  std::vector<Result> results;  // At least one.
  std::vector<Report> reports;
  std::vector<Variable> variables;  // For messages only. Those that no result depends on are left out.
  int values = 0;                   // The length of `values`.
  int dimension = 0;                // How often a sample runs kNext. It may be 0.
  std::int64_t cost =
      0;  // How many instructions a sample runs, with the slowest kinds counted several times.
};

// By instruction: the position of a kLoop's kEnd, and of a kEnd's kLoop.
std::vector<int> match_loops(const std::vector<Instruction>& code);

// A listing of all that a back end's work depends on, and of no name or place: programs with equal keys may
// share a kernel.
std::string listing(const Program& program);

}  // namespace mcpi::model
