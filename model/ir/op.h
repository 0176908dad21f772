// The operations of a Program. Each has a row in operations.cc.
#pragma once

#include <cstdint>

namespace mcpi::model {

// Unless it says otherwise, an operation sets `out` from `a`, `b` and `c`.
enum class Op : std::uint8_t {
  // These two come before all other instructions.
  kLiteral,  // `number`, which may be infinite or NaN
  kValue,    // values[n]

  // Runs the instructions up to the matching kEnd with out = a, a + 1, ..., b; not at all if b < a. The
  // bounds are uniform whole numbers that the body does not change. Each time, it makes at most `n` passes.
  kLoop,
  kEnd,

  // Comes right after its kLoop. Where `a` is 0 it stays so, and this pass and the later ones change nothing
  // that is read after the loop. So a machine may leave them out, for any of its samples or for none. It must
  // still move past their coordinates, which are `n` for each pass.
  kLeave,

  // Indices start at 0. A uniform index is a whole number, proven to be in range. A varying one is either
  // that or NaN: then kLoad gives NaN, and kStore sets every cell of that sample's table to NaN.
  kLoad,   // out = tables[n][a]
  kStore,  // tables[n][a] = b
  kIndex,  // a - 1 if a is a whole number from 1 to n, else NaN. A uniform one is never NaN.

  // Moves on to the sample's next coordinate; the first kNext moves to coordinate 0. The draws after it, of
  // which there may be none or several, read that coordinate's word w as u = (w + 1/2) / 2^32. A draw that
  // has a `c` takes instead the word whose cell holds u = c, or if that is negative, u = 1 + c.
  kNext,
  kDrawUniform,       // u, kept below 1 when rounded to single precision
  kDrawComplement,    // 1 - u, which is kDrawUniform of the word ~w
  kDrawNormal,        // the standard normal quantile of u
  kDrawExponential,   // -log(1 - u)
  kDrawInteger,       // floor(a * u), worked in double in both precisions
  kDrawPoisson,       // the Poisson quantile of u for the mean a; NaN unless 0 <= a <= kMaxPoissonMean
  kDrawFixedPoisson,  // the same for the mean values[n], so it can be tabulated once for the run

  // The quantiles of u in core/distributions/, worked in double in both precisions. NaN for bad arguments.
  kDrawGamma,             // of shape a and scale 1
  kDrawBeta,              // of shapes a and b
  kDrawStudentT,          // with a degrees of freedom
  kDrawTruncatedNormal,   // standard and cut to (a, b), less the point of that interval that is nearest to 0
  kDrawBinomial,          // the successes in a trials of probability b
  kDrawNegativeBinomial,  // the failures before a successes of probability b

  kCopy,
  kNegate,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kTimes,  // a * b, but 0 if either is, even where the other is infinite or NaN

  // A NaN must never pass for a number, so unlike their namesakes in C these give NaN if a or b is NaN.
  kMin,
  kMax,
  kLess,  // Comparisons otherwise give 1 or 0.
  kLessEqual,
  kEqual,
  kNotEqual,
  kSelect,   // NaN if a is NaN, else b if a is not 0, else c. The side not chosen has no effect.
  kRequire,  // a, unless b is 0 or NaN: then NaN, and the sample has broken rules[n].

  // Functions, as in <cmath>. Of a and b:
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
  kDigamma,   // The first two derivatives
  kTrigamma,  // of lgamma.

  kNorminv,  // The standard normal quantile of a: infinite at 0 and 1, and NaN beyond them.
  kTCdf,     // Student's t distribution function at a, with b degrees of freedom,
  kTInv,     // and its inverse.
  kLbeta,    // The logarithm of the beta function of a and b, which are positive.

  kCount,  // Not an operation.
};

}  // namespace mcpi::model
