// What a job reports. proto/mcpi/v1/estimator.proto describes the fields.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "engine/backend.h"

namespace mcpi {

enum class StopReason : std::uint8_t { kNone, kSamples, kTolerance, kTime, kCap, kShutdown, kCancelled };

struct Warning {
  enum class Code : std::uint8_t {
    kCountRounded,
    kFewHits,
    kNoSpread,
    kFewReplicates,
    kUnusedOption,
    kNoHits,
    kHeavyTail,
    kUnderflow,
    kResolution,
    kStateMoved,
    kCpuFallback,
    kUnusedVariable,
    kPadded,
    kUnevenWeights,
    kSmallDenominator,
    kUnsettled,
    kNoDerivative,
    kSlowDoubles,
  };

  Code code;
  std::string result;  // Empty if it concerns the whole run.
  std::string message;
  std::string option;  // The request's field that the message advises a change to, if any.
  double moot_above = std::numeric_limits<double>::infinity();  // A wider bound has no need of it.
  std::vector<u32> other_results;  // The indices of those whose like warnings it stands for, which rise.
};

// What the samples behind a bound can support, from the least to the most.
enum class Support : std::uint8_t {
  kNone,     // The bound can't be trusted, so it meets no tolerance. A warning says why.
  kFewHits,  // It holds, as Wilson's does, but the value is too rough for a relative tolerance.
  kFull,
  kExact,  // The result is provably constant.
};

struct Result {
  std::string name;
  double value = 0;
  double standard_error = 0;
  double lower = 0;
  double upper = 0;
  std::optional<double> replicate_variance;
  std::optional<double> gain;
  Support support = Support::kFull;
  std::optional<bool> tolerance_met;
  bool long_tail = false;
  bool is_bin = false;  // Of a histogram. No tolerance binds it.

  double half_width() const { return std::max(value - lower, upper - value); }
};

struct Histogram {
  struct Mark {
    u32 result;
    double share;
  };

  std::string name;
  std::string variable;
  u32 first_result = 0;
  std::vector<double> edges;
  Result below;
  Result above;
  bool integral = false;
  std::vector<Mark> marks;
};

struct Derivative {
  u32 result = 0;
  std::string of;
  std::vector<std::string> params;
  model::Derivative::Method method = model::Derivative::Method::kPathwise;
  double step = 0;
  double bias = 0;
};

struct Sensitivity {
  std::string of;
  std::string input;
  u32 first = 0;
  u32 total = 0;
};

// The results for a prefix of the run's samples.
struct Summary {
  u64 samples = 0;
  std::vector<Result> results;  // Empty while there are no samples.
  std::optional<u64> hits;
  u64 replicates = 0;  // Zero for a pseudo-random sampler.
  std::vector<Warning> warnings;
  std::vector<Histogram> histograms;
  std::optional<double> effective_samples;
  std::vector<Derivative> derivatives;
  std::vector<Sensitivity> sensitivities;

  // Set if a report is not finite at these means. More samples may cure that, so it fails only a job that
  // ends.
  std::optional<Error> undefined;

  double half_width() const {
    double widest = 0;
    for (const Result& result : results) widest = std::max(widest, result.half_width());
    return widest;
  }
};

// The next few samples of a job that hands them over.
struct Rows {
  std::vector<std::string> names;
  std::vector<double> values;  // By sample and result.
  u64 samples = 0;             // In the whole job.
  u64 seed = 0;
  std::string device;
  std::vector<Warning> warnings;
};

struct PilotProgress {
  u64 samples = 0;
  bool running = false;
  Seconds time{};
};

struct Adaptation {
  std::vector<std::string> changes;
  std::string description;
  std::optional<double> gain;
  bool settled = true;
};

struct Estimate {
  Summary summary;
  std::vector<Summary> history;
  std::string state;
  std::optional<PilotProgress> pilot;
  std::optional<Adaptation> adaptation;

  Sampler sampler = Sampler::kPhilox;
  u64 seed = 0;
  u32 dimensions = 0;
  double confidence = 0;
  bool anytime = false;
  std::string device;
  DeviceKind device_kind = DeviceKind::kCpu;

  Seconds elapsed{};
  double rate = 0;
  double progress = 0;
  Seconds remaining{};
  std::optional<Seconds> forecast;

  std::optional<bool> tolerance_met;
  StopReason stop_reason = StopReason::kNone;
};

}  // namespace mcpi
