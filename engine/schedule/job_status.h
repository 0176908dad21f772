// What a job looks like to someone who did not start it. proto/mcpi/v1/estimator.proto describes the fields.
#pragma once

#include <cstdint>
#include <string>

#include "engine/schedule/owner.h"

namespace mcpi {

struct JobStatus {
  enum class Kind : std::uint8_t { kEstimate, kRows, kPoints };
  enum class Phase : std::uint8_t { kChecking, kCompiling, kPilot, kSampling, kSending };

  JobId id = 0;
  Owner owner;
  Kind kind = Kind::kEstimate;
  bool of_model = false;
  Sampler sampler = Sampler::kPhilox;
  std::string device;
  Phase phase = Phase::kChecking;
  u64 samples = 0;
  double progress = 0;
  Seconds elapsed{};

  void count_sent(u64 sent, u64 of) {
    samples += sent;
    progress = static_cast<double>(samples) / static_cast<double>(of);
  }
};

}  // namespace mcpi
