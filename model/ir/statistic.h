// What reports take of a model's results, and what a run gathers for that.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/moments/value_range.h"

namespace mcpi::model {

// `x` and `y` are indices of results.
struct Statistic {
  enum class Kind : std::uint8_t {
    kMean,
    kCovariance,  // With y = x, the variance.
    kDeviation,
    kCorrelation,
    kQuantile,
    kShortfall,
    kBin,          // Of histograms[histogram], from 1.
    kLogEvidence,  // x is the log-weight.
    kColumn,       // The plain mean, even if the samples have weights.
  };

  Kind kind = Kind::kMean;
  int x = 0;
  int y = x;
  double share = 0;
  int histogram = 0;
  int bin = 0;
  int traced_share = -1;  // If a derivative is taken in the share: its position among the values.

  auto operator<=>(const Statistic&) const = default;
};

// Each of its bins is a report.
struct Histogram {
  std::string name;
  std::string variable;  // The name of x, as the report had it.
  int x = 0;
  int integrand = -1;  // The result that each bin integrates, if any.
  int bins = 0;
  std::optional<ValueRange> range;  // Otherwise the pilot chooses it.
  int first_report = 0;
};

// Made by the pass `gather`. A column is a result that it added, which no reply shows. W is a sample's
// weight, or 1, and d is a result's distance from its centre times its scale.
struct Gathering {
  // These lie in the program's values, from the position that names them, and a pilot learns them.
  enum Weighing : std::uint8_t { kShift, kCap, kWeighingValues };  // W = exp(min(log-weight - shift, cap))
  enum Centring : std::uint8_t { kCentre, kScale, kCentringValues };

  enum Windowing : std::uint8_t {
    kMiddle,
    kWidth,
    kIsAtom,
    kWindowingValues
  };  // About a quantile, for derivatives.

  struct Centred {
    int values = 0;
    int column = -1;  // W d. Without weights, the result itself serves.
  };

  struct Quantile {
    int binning = 0;
    int window = 0;
    int excess = -1;  // For a shortfall, the column W max(x - c, 0), where c is the centre of the bins.
  };

  int weighing = -1;
  int weight = -1;                                       // The column W.
  std::map<int, Centred> centred;                        // By result.
  std::map<std::pair<int, int>, int> products;           // By two results in order: the column W d d.
  std::map<std::pair<int, double>, Quantile> quantiles;  // By result and share.
  std::vector<int> histograms;                           // Each one's binning.

  // The results from whose means the statistic is made.
  std::vector<int> columns_of(const Statistic& statistic) const;
};

inline constexpr const char* kLogEvidenceName = "log_evidence";

// A log-weight at or below this stands for a weight of 0. It is finite in both precisions, so it can be
// summed.
inline constexpr double kLeastLogWeight = -0x1p100;

}  // namespace mcpi::model
