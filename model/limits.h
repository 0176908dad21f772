// The largest model that is accepted. docs/language.md states the same numbers.
#pragma once

namespace mcpi::model {

inline constexpr int kMaxTextBytes = 256 * 1024;  // With the command line's variables.
inline constexpr int kMaxNameLength = 64;
inline constexpr int kMaxNesting =
    100;  // Of brackets, signs, powers, blocks and calls. It bounds every recursion.
inline constexpr int kMaxInputs = 1'000;    // Variables, settings and data tables given apart from the text.
inline constexpr int kMaxResults = 10'000;  // With reports.
inline constexpr int kMaxPairs = 256;  // Of results that share a report, and so have their covariance kept.
inline constexpr int kMaxQuantiles = 1'024;
inline constexpr int kMaxBinWords = 1 << 21;  // Of 64 bits, in all the bins of a replicate.

// Numbers that derivatives are taken in, and inputs whose sensitivity is measured. Each takes a bit of a
// word.
inline constexpr int kMaxDerivatives = 64;
inline constexpr int kMaxSecondDerivatives = 16;
inline constexpr int kMaxTracedSteps = 500'000;  // Of the work before the run that depends on those numbers.

// These bound how long one sample can hold a device, and its memory there.
inline constexpr int kMaxDimension = 250'000;
inline constexpr int kMaxCost = 5'000'000;
inline constexpr int kMaxWritableCells = 262'144;

// A loop's body counts once, so this bounds the time to compile a kernel without bounding the steps of a
// path.
inline constexpr int kMaxInstructions = 10'000;

// Two megabytes of data fit in a gRPC message, and indices below 2^24 are exact in single precision.
inline constexpr int kMaxTableCells = 250'000;  // In one table, and in all data together.
inline constexpr int kMaxValues = 1'000'000;    // In all read-only tables together.

// A sample sorts with a fixed network of about n log2(n)^2 / 4 exchanges.
inline constexpr int kMaxSortedCells = 2'048;

inline constexpr int kMaxLoopBound = 1'000'000'000;

// Work done while checking, which includes running the loops that need no sample.
inline constexpr int kMaxCheckingSteps = 10'000'000;

}  // namespace mcpi::model
