// How a statistic or a report rests on the samples, from which its bound follows.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/intervals.h"
#include "engine/ledger/assessment.h"
#include "engine/ledger/bin_ledger.h"

namespace mcpi {

struct Evidence {
  ModelMoments pooled;             // Of all the samples.
  ModelMoments between;            // Of the replicates' means. Empty for a pseudo-random run.
  std::vector<Extremes> extremes;  // By result.
  BinEvidence bins;

  const ModelMoments& independent() const { return between.results.empty() ? pooled : between; }
};

// A function of the means of some of a program's results, with its slope in each.
struct OfMeans {
  double value = 0;
  std::vector<std::pair<int, double>> slopes;  // In the order of first use.

  // Adds the other's slopes, so many times over. A slope of 0 stays so, whatever the factor.
  OfMeans& follow(const OfMeans& other, double factor);
};

OfMeans operator+(const OfMeans& a, const OfMeans& b);
OfMeans operator-(const OfMeans& a, const OfMeans& b);
OfMeans operator*(const OfMeans& a, const OfMeans& b);
OfMeans operator/(const OfMeans& a, const OfMeans& b);
OfMeans square_root(const OfMeans& a);

// The part that comes from means has its error by the delta method. Bins give the rest theirs, and since it
// is not known how the two go together, they add.
struct Influence : OfMeans {
  Interval rest = {value,
                   value};  // The bound if the means were exact. An end may be infinite, with a warning.
  double rest_error = 0;
  double rest_plain_error = 0;  // As plain sampling would have it.
  ValueRange limits;
  Support support = Support::kExact;
  std::vector<Warning> warnings;  // With no result's name yet.
  bool may_be_sharp = false;      // Whether a bound of no width is sound, as it is at an atom.
  bool is_plain = false;          // Whether it is made of plain means alone.

  void widen(double below, double above) { rest = {rest.lower - below, rest.upper + above}; }
  void warn(Warning::Code code, std::string message, std::string option = "");
  void doubt(Warning::Code code, std::string message, std::string option = "");  // It meets no tolerance.
};

// All that statistics are worked out from.
struct Grounds {
  const ModelProblem& problem;
  const ModelFacts& facts;
  const Evidence& evidence;
  const BoundMethod& method;
  std::vector<Assessment> results;

  const model::Program& program() const { return problem.model.program; }
  const std::string& name_of(int result) const { return program().results[result].name; }
  double learned(int position) const { return problem.model.values[position]; }

  OfMeans plain_mean(int result) const { return {results[result].result.value, {{result, 1}}}; }

  // Of a column that holds each sample's weight as a factor. It is 0 if they all underflowed.
  OfMeans weighted_mean(int column) const;

  double error_of(const OfMeans& function) const { return error_in(evidence.independent(), function); }
  double plain_error_of(const OfMeans& function) const { return error_in(evidence.pooled, function); }

  // For a statistic of a result that showed one value.
  void note_no_spread(int result, Influence& statistic) const;

 private:
  double error_in(const ModelMoments& moments, const OfMeans& function) const;
};

}  // namespace mcpi
