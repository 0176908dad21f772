// The part of Engine that tells listeners of their jobs, and ends those that should end.
#include <algorithm>

#include "engine/schedule/engine.h"

namespace mcpi {
namespace {

constexpr std::chrono::milliseconds kUpdatePeriod{100};

// A first estimate that is a little late is worth more than an error. The rest of a second is for the tick
// and the reply.
constexpr Seconds kWaitForFirstEstimate{0.85};

std::string_view doing(const JobStatus& status) {
  const JobStatus::Phase phase = status.phase;
  if (phase == JobStatus::Phase::kChecking) return "the model was still being checked";
  if (phase == JobStatus::Phase::kCompiling)
    return status.of_model ? "the model was still being compiled" : "the kernel was still being compiled";
  if (phase == JobStatus::Phase::kPilot) return "the model's pilot was still running";
  return "there were still too few samples for an estimate";
}

}  // namespace

// Ends the job if it should end, and otherwise puts it in line for an update if one is due.
void Engine::review(JobId id) {
  const auto found = running_.find(id);
  if (found == running_.end() || found->second->lent) return;
  Running& running = *found->second;
  if (running.reader_waits) send_rows(running);
  const Clock::time_point now = Clock::now();
  if (const StopReason reason = stop_reason(running, now); reason != StopReason::kNone) {
    finish(id, reason);
    return;
  }
  if (const std::optional<Error> error = lateness(running, now)) {
    fail_job(id, *error);
    return;
  }
  if (now - running.started >= running.next_update &&
      (running.job->has_estimate() || running.job->is_pilot()) &&
      !std::exchange(running.awaits_update, true)) {
    running.job->plan().bulky ? send_update(found->second, now) : updates_.add(id);
  }
  send_updates(now);
}

void Engine::review_aside() {
  const Clock::time_point now = Clock::now();
  const bool out_of_grace = drain_deadline_ && now >= *drain_deadline_;
  for (auto at = aside_.begin(); at != aside_.end();) {
    const auto& [id, running] = *at++;
    if (const auto error = out_of_grace ? stopping() : lateness(*running, now)) abandon(id)->on_error(*error);
  }
}

StopReason Engine::stop_reason(const Running& running, Clock::time_point now) const {
  const StopReason reason = running.job->stop_reason(now - running.started);
  const bool out_of_grace = drain_deadline_ && now >= *drain_deadline_;
  return reason == StopReason::kNone && out_of_grace ? StopReason::kShutdown : reason;
}

// The error for a job whose time has run out without an estimate to end it with.
std::optional<Error> Engine::lateness(const Running& running, Clock::time_point now) {
  if (!running.time_limit) return std::nullopt;
  const Seconds limit = *running.time_limit;
  const Seconds elapsed = now - running.started;
  if (running.status.kind == JobStatus::Kind::kPoints && elapsed >= limit) {
    return Error(Error::Kind::kFull, fmt::format("this server caps a request at {} s", limit.count()));
  }
  if (elapsed < limit + kWaitForFirstEstimate) return std::nullopt;
  return Error(Error::Kind::kCutShort,
               fmt::format("the time limit of {} s passed, and {}", limit.count(), doing(running.status)));
}

void Engine::send_rows(Running& running) {
  const std::optional<Rows> rows = running.job->take_rows(running.device);
  if (!rows) return;
  running.reader_waits = false;
  running.status.count_sent(rows->values.size() / rows->names.size(), rows->samples);
  running.listener->on_rows(*rows);
}

void Engine::send_updates(Clock::time_point now) {
  while (const std::optional<JobId> id = updates_.take(now)) {
    const auto found = running_.find(*id);
    // A job that is about to end sends its result instead.
    if (found == running_.end() || stop_reason(*found->second, now) != StopReason::kNone) continue;
    send_update(Held(found->second), now);  // It may leave the map.
    const Clock::time_point began = std::exchange(now, Clock::now());
    updates_.charge(began, now);
  }
}

void Engine::send_update(const Held& running, Clock::time_point now) {
  const Seconds elapsed = now - running->started;
  running->awaits_update = false;
  running->next_update = std::max<Seconds>(running->next_update + kUpdatePeriod, elapsed + kUpdatePeriod / 2);
  // A long job is handed over at once, so that it can go on elsewhere. A first update is too rough to judge
  // by.
  const Seconds grace = drain_deadline_ && elapsed > kUpdatePeriod ? *drain_deadline_ - now : Seconds::max();

  work_on(running, [this, running, elapsed, grace]() -> Step {
    const Clock::time_point began = Clock::now();
    const Estimate update = running->job->estimate(running->device, elapsed, StopReason::kNone);
    const bool outlasts_grace = update.remaining > grace;
    if (!outlasts_grace && !update.summary.undefined) running->listener->on_estimate(update);
    const Seconds paid_at = elapsed + UpdateQueue::pause_after(Clock::now() - began);

    return [this, running, samples = update.summary.samples, progress = update.progress, paid_at,
            outlasts_grace] {
      running->status.samples = samples;
      running->status.progress = progress;
      running->next_update = std::max(running->next_update, paid_at);
      if (outlasts_grace) finish(running->status.id, StopReason::kShutdown);
    };
  });
}

void Engine::finish(JobId id, StopReason reason) {
  const Held running = withdraw(id);
  if (!running) return;
  work_on(running, [running, reason]() -> Step {
    send_last(*running, reason);
    return [] {};
  });
}

// Here and in `fail_job`, the job's place is free before its listener hears, so a client can reuse it at
// once.
void Engine::send_last(Running& running, StopReason reason) {
  const Estimate last = running.job->estimate(running.device, Clock::now() - running.started, reason);
  running.job.reset();
  running.place.reset();
  if (reason == StopReason::kShutdown && (last.summary.samples == 0 || last.summary.undefined)) {
    running.listener->on_error(stopping());
  } else if (last.summary.undefined && reason != StopReason::kCancelled) {
    running.listener->on_error(*last.summary.undefined);
  } else {
    running.listener->on_estimate(last);
  }
}

void Engine::fail_job(JobId id, const Error& error) {
  with_job(id, [this, id, error] {
    const Held running = withdraw(id);
    if (!running) return;
    running->place.reset();
    running->listener->on_error(error);
  });
}

Engine::Held Engine::withdraw(JobId id) {
  auto node = running_.extract(id);
  if (!node) return nullptr;
  for (DeviceQueue& queue : queues_) queue.remove(id);
  return std::move(node.mapped());
}

}  // namespace mcpi
