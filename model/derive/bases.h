// The further columns whose derivatives give those of a model's reports.
#pragma once

#include <array>
#include <map>

#include "model/ir/program.h"
#include "model/ir/workspace.h"

namespace mcpi::model {

// The samples near a quantile, as a normal curve weighs them. With c and w the centre and the width that the
// pilot learned, u = (x - c) / (stretch * w) - shift. Each of these columns has the sample's weight as a
// factor.
struct Window {
  // The coarse one is off centre too, so that it also shows what the pilot's error does.
  static double stretch(bool is_coarse) { return is_coarse ? 2 : 1; }
  static double shift(bool is_coarse) { return is_coarse ? 0.5 : 0; }

  int above = 0;                 // normcdf(u)
  int excess = 0;                // Its integral over u.
  std::array<int, 3> moments{};  // normpdf(u), times 1, u and u^2.
};

struct Bases {
  int first = 0;                                            // Among the results.
  std::map<std::tuple<int, double, bool>, Window> windows;  // By result, share and coarseness.
  std::map<int, int> values;  // By position, the traced values that reports read.
};

// Adds them as hidden results, after `gather`.
Program add_bases(const Program& program, Bases& bases, Workspace& workspace);

// Whether a report is one that has derivatives.
inline bool is_differentiated(const Report& report) {
  return report.is_own && report.statistics[0].kind != Statistic::Kind::kBin;
}

}  // namespace mcpi::model
