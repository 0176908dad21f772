// The table of a draw whose arguments are fixed for a run.
#pragma once

#include "core/distributions/count_table.h"
#include "core/distributions/curve_table.h"

namespace mcpi {

// A header, which holds the kind and the origin as doubles, and then a CountTable or a CurveTable.
class DrawTable {
 public:
  static constexpr u32 kHeaderWords = 4;

  enum class Kind : unsigned char {
    kBlank,
    kCurve,
    kCounts,      // The origin plus the count.
    kWholeCurve,  // The origin plus the curve's floor, where there are too many counts to list.
  };

  // The words come from tabulate.h, and start at a multiple of 16 bytes.
  MCPI_PORTABLE explicit DrawTable(const u32* words) : body_(words + kHeaderWords) {
    const numeric::Pair header = numeric::load_pair(words);
    kind_ = static_cast<Kind>(static_cast<int>(header.first));
    origin_ = header.second;
  }

  MCPI_PORTABLE Kind kind() const { return kind_; }
  MCPI_PORTABLE double origin() const { return origin_; }
  MCPI_PORTABLE CountTable counts() const { return CountTable(body_); }
  MCPI_PORTABLE CurveTable curve() const { return CurveTable(body_); }

  // The table must not be blank.
  MCPI_PORTABLE double value(u32 word) const {
    if (kind_ == Kind::kCounts) return origin_ + counts().count(word);
    const double height = curve().value(word);
    return kind_ == Kind::kCurve ? height : origin_ + numeric::floor(height);
  }

 private:
  const u32* body_;
  Kind kind_;
  double origin_;
};

}  // namespace mcpi
