// What a client asks for, before any check. proto/mcpi/v1/estimator.proto describes the fields.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/backend.h"

namespace mcpi {

struct ModelRequest {
  model::Source source;
  Precision precision = Precision::kDouble;
};

struct Request {
  std::optional<ModelRequest> model;  // Pi, if there is none.

  Sampler sampler = Sampler::kPhilox;
  std::optional<u64> seed;
  std::optional<u32> replicates;
  std::vector<u32> generating_vector;

  std::optional<u64> samples;
  std::optional<double> tolerance;
  std::optional<double> relative_tolerance;
  std::optional<Seconds> time;

  double confidence = 0.95;
  bool anytime = false;
  bool history = false;
  std::optional<double> forecast_tolerance;
  std::optional<double> forecast_relative_tolerance;

  std::optional<DeviceKind> device;
  std::string state;

  bool distribution = false;
  bool adapt = false;
  bool rows = false;  // Hand over each of a model's samples, in place of estimates.
};

inline constexpr u64 kMaxSamples = 1'000'000'000'000'000'000;
inline constexpr u32 kMaxReplicates = 4096;

// An operator's caps on one request.
struct Caps {
  u64 samples = kMaxSamples;
  std::optional<Seconds> time;
};

}  // namespace mcpi
