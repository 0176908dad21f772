#include "client/resumable_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <random>

#include "client/failure.h"
#include "mcpi/v1/estimator.grpc.pb.h"

namespace mcpi::client {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kFirstPause{0.05};
constexpr Seconds kLongestPause{2};
constexpr double kLeastTimeLimit = 1e-9;

void sleep_unless_stopped(Seconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

std::string format_position(const v1::EstimateResponse& estimate) {
  return estimate.pilot().running() ? "its pilot" : fmt::format("{} samples", estimate.samples());
}

}  // namespace

v1::EstimateResponse ResumableJob::run() {
  while (!ended() && !stop_.stop_requested()) {
    try {
      call();
    } catch (const Error& error) {
      if (ended() || error.kind() == Error::Kind::kInterrupted) break;
      const std::optional<Error> setback = as_setback(error);
      if (!setback) throw;
      back_off(*setback);
    }
  }
  if (!admitted_) throw Error(Error::Kind::kInterrupted, "interrupted before the first estimate");
  if (!ended()) newest_.set_stop_reason(v1::STOP_REASON_CANCELLED);
  if (newest_.pilot().running() && newest_.stop_reason() != v1::STOP_REASON_CANCELLED) fail_in_pilot();
  return newest_;
}

void ResumableJob::fail_in_pilot() {
  const bool capped = newest_.stop_reason() == v1::STOP_REASON_SERVER_CAP;
  newest_.clear_stop_reason();
  if (on_update_) on_update_(newest_);
  throw Error(Error::Kind::kFailed, fmt::format("{} ended the job in its pilot, before the first estimate",
                                                capped ? "the server's cap" : "the time limit"));
}

void ResumableJob::call() {
  const v1::EstimateResponse earlier = newest_;
  v1::EstimateRequest request = request_;
  if (!earlier.state().empty()) request.set_state(earlier.state());
  if (request.has_time_limit_seconds() && admitted_) {
    request.set_time_limit_seconds(
        std::max(request.time_limit_seconds() - earlier.elapsed_seconds(), kLeastTimeLimit));
  }

  using Stub = v1::EstimatorService::Stub;
  Stub stub(connection_.channel());
  connection_.read_all(stub, &Stub::PrepareAsyncEstimate, request, stop_,
                       [&](v1::EstimateResponse& estimate) { receive(estimate, earlier); });
  if (!ended()) {
    throw Error(Error::Kind::kUnavailable,
                fmt::format("the server at {} is shutting down", connection_.options().server));
  }
}

void ResumableJob::receive(v1::EstimateResponse& estimate, const v1::EstimateResponse& earlier) {
  admitted_ = true;
  if (std::exchange(lost_since_, std::nullopt)) {
    connection_.notify("reconnected; continuing from " + format_position(earlier));
  }

  if (const double before = earlier.elapsed_seconds(); before > 0) {
    const double since = estimate.elapsed_seconds();
    estimate.set_samples_per_second(
        (earlier.samples_per_second() * before + estimate.samples_per_second() * since) / (before + since));
    estimate.set_elapsed_seconds(before + since);
    if (estimate.has_pilot()) {
      estimate.mutable_pilot()->set_seconds(earlier.pilot().seconds() + estimate.pilot().seconds());
    }
    auto history = earlier.history();
    for (v1::Milestone& milestone : *estimate.mutable_history()) {
      if (milestone.samples() > earlier.samples()) history.Add(std::move(milestone));
    }
    estimate.mutable_history()->Swap(&history);
  }
  if (estimate.stop_reason() == v1::STOP_REASON_SHUTDOWN) estimate.clear_stop_reason();

  newest_.Swap(&estimate);
  if (!ended() && on_update_) on_update_(newest_);
}

std::optional<Error> ResumableJob::as_setback(const Error& error) const {
  using enum Error::Kind;
  if (connection_.embedded()) return std::nullopt;

  // In a rolling upgrade, a job that one server has run may meet an older one.
  if (admitted_ && dynamic_cast<const ServerTooOld*>(&error) != nullptr) {
    return Error(kUnavailable, error.what());
  }
  if (error.kind() == kBadState && !newest_.state().empty()) {
    return Error(kUnavailable, fmt::format("the job needs a newer server than the one at {}: {}",
                                           connection_.options().server, error.what()));
  }

  // A server that has never answered is an error at once, as is a full one to a new job.
  const bool worth_waiting =
      admitted_ || lost_since_ || dynamic_cast<const ServerStopping*>(&error) != nullptr;
  if (worth_waiting && (error.kind() == kUnavailable || error.kind() == kFull)) return error;
  return std::nullopt;
}

void ResumableJob::back_off(const Error& error) {
  const Seconds patience = connection_.options().retry_time;
  if (!lost_since_) {
    lost_since_ = Clock::now();
    pause_ = kFirstPause;
    if (patience.count() > 0) {
      connection_.notify(fmt::format("{}; reconnecting for up to {:g} s", error.what(), patience.count()));
    }
  }
  const Seconds left = patience - (Clock::now() - *lost_since_);
  if (left.count() <= 0) {
    throw Error(error.kind(), fmt::format("gave up after {:g} s: {}", patience.count(), error.what()));
  }

  // The jitter keeps a server's clients from all returning at once.
  std::random_device entropy;
  sleep_unless_stopped(std::min(left, pause_ * std::uniform_real_distribution(0.5, 1.0)(entropy)), stop_);
  pause_ = std::min(2 * pause_, kLongestPause);
  connection_.redial();
}

}  // namespace mcpi::client
