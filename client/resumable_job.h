// One job, over as many calls as it takes.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>

#include "client/connection.h"

namespace mcpi::client {

class ResumableJob {
 public:
  using OnUpdate = std::function<void(const v1::EstimateResponse&)>;

  ResumableJob(Connection& connection, v1::EstimateRequest request, OnUpdate on_update, std::stop_token stop)
      : connection_(connection),
        request_(std::move(request)),
        on_update_(std::move(on_update)),
        stop_(std::move(stop)) {}

  // As Client::estimate.
  v1::EstimateResponse run();

 private:
  using Clock = std::chrono::steady_clock;

  // Returns once the job has ended, and throws Error if the call ends first.
  void call();
  void receive(v1::EstimateResponse& estimate, const v1::EstimateResponse& earlier);
  bool ended() const { return newest_.stop_reason() != v1::STOP_REASON_UNSPECIFIED; }
  // For a limit that left no results. The caller hears the last state as an update, and so can keep it.
  [[noreturn]] void fail_in_pilot();
  // If another call may get past this error: what to report should none do so.
  std::optional<Error> as_setback(const Error& error) const;
  void back_off(const Error& error);

  Connection& connection_;
  v1::EstimateRequest request_;
  OnUpdate on_update_;
  std::stop_token stop_;

  v1::EstimateResponse newest_;
  bool admitted_ = false;
  std::optional<Clock::time_point> lost_since_;
  std::chrono::duration<double> pause_{};
};

}  // namespace mcpi::client
