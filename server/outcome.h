// How a call ended, in the words of the metrics and the log.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace mcpi::server {

enum class Method : std::uint8_t { kEstimate, kSample, kPoints, kDescribe, kListJobs, kCancelJob };
inline constexpr std::array<std::string_view, 6> kMethodNames = {"estimate", "sample",    "points",
                                                                 "describe", "list_jobs", "cancel_job"};

enum class Outcome : std::uint8_t {
  kOk,
  kHandedOver,
  kCancelled,
  kDeadlineExceeded,
  kInvalid,
  kNoDevice,
  kFull,
  kUnauthenticated,
  kUnavailable,
  kFailed,
  kCutShort,
};
inline constexpr std::array<std::string_view, 11> kOutcomeNames = {
    "ok",          "handed_over", "cancelled", "deadline_exceeded",
    "invalid",     "no_device",   "full",      "unauthenticated",
    "unavailable", "failed",      "cut_short"};

constexpr std::string_view name(Method method) { return kMethodNames.at(static_cast<std::size_t>(method)); }
constexpr std::string_view name(Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

}  // namespace mcpi::server
