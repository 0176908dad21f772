#include "engine/schedule/engine.h"

#include <algorithm>
#include <future>

#include "engine/schedule/devices.h"

namespace mcpi {
namespace {

using std::chrono_literals::operator""ms;

constexpr auto kTick = 20ms;
constexpr auto kFirstUpdate = 20ms;  // Shorter jobs send only their result.
constexpr auto kUpdatePeriod = 100ms;

// Enough that a few slow models do not keep the rest waiting.
constexpr int kCheckers = 4;

Error stopping() { return {Error::Kind::kUnavailable, "the server is shutting down"}; }

}  // namespace

Engine::Engine(Backends backends, EngineOptions options)
    : backends_(std::move(backends)),
      options_(std::move(options)),
      admission_(options_.max_jobs),
      checkers_(std::make_unique<TaskQueue>(kCheckers)),
      ticker_(kTick, [this] { post_tick(); }) {
  for (const auto& backend : backends_.list) queues_.emplace_back(backend->device());
}

Engine::~Engine() {
  drain({});
  ticker_.stop();
  checkers_.reset();
  backends_.list.clear();  // Slices in flight still call back, so the rest must outlive them.
}

JobId Engine::submit(const Request& request, std::shared_ptr<Listener> listener) {
  const auto running = std::make_shared<Running>();
  if (!request.model) running->job = std::make_unique<Job>(make_plan(request, options_.caps), request.state);
  running->listener = std::move(listener);
  running->device = combined_device(backends_, request.device, request.model.has_value());
  running->may_move = !request.device;
  running->next_update = kFirstUpdate;
  running->place = take_place();

  const JobId id = ++last_id_;
  if (running->job) {
    strand_.post([this, id, running] { start(id, running); });
  } else {
    strand_.post([this, id, running, kept = std::make_shared<Request>(request)] {
      set_aside(id, running,
                [this, kept] { return std::make_unique<Job>(make_plan(*kept, options_.caps), kept->state); });
    });
  }
  return id;
}

void Engine::cancel(JobId id) {
  strand_.post([this, id] {
    if (aside_.contains(id)) abandon(id)->on_estimate({.stop_reason = StopReason::kCancelled});
    finish(id, StopReason::kCancelled);
  });
}

void Engine::ask_for_rows(JobId id) {
  strand_.post([this, id] {
    const auto found = running_.find(id);
    if (found == running_.end()) return;
    found->second->reader_waits = true;
    review(id);
    dispatch_everywhere();
  });
}

void Engine::drain(Seconds grace) {
  admission_.close(stopping());
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(grace);
  strand_.post([this, deadline] { drain_deadline_ = deadline; });
  admission_.await_empty(deadline);

  const auto ended = std::make_shared<std::promise<void>>();
  strand_.post([this, ended] {
    drain_deadline_ = Clock::time_point::min();
    for (const JobId id : running_ids()) review(id);
    while (!aside_.empty()) abandon(aside_.begin()->first)->on_error(stopping());
    ended->set_value();
  });
  ended->get_future().wait();
}

void Engine::start(JobId id, const std::shared_ptr<Running>& running) {
  running_.emplace(id, running);
  ticker_.set_running(true);
  if (lost_) fail_job(id, *lost_);
  review(id);  // A saved state may already meet a stop rule.
  if (running_.contains(id)) prepare(id, *running);
}

bool Engine::has_work(JobId id) const {
  const auto found = running_.find(id);
  return found != running_.end() && found->second->job->has_work(found->second->device.slots);
}

void Engine::dispatch(std::size_t device) {
  while (const std::optional<DeviceQueue::Turn> turn =
             queues_[device].start(std::bind_front(&Engine::has_work, this))) {
    Job& job = *running_.at(turn->job)->job;
    const Job::Work work = job.take(turn->size);
    const Sampler sampler = job.problem().sampling.sampler;
    turn->kernel->run(work.slice, [this, device, turn = *turn, sampler, work](auto outcome) {
      strand_.post([this, device, turn, sampler, work, outcome = std::move(outcome)]() mutable {
        on_tally(device, turn, sampler, work, std::move(outcome));
      });
    });
  }
}

void Engine::dispatch_everywhere() {
  for (std::size_t device = 0; device < queues_.size(); ++device) dispatch(device);
}

void Engine::on_tally(std::size_t device, const DeviceQueue::Turn& turn, Sampler sampler,
                      const Job::Work& work, std::variant<Tally, Error> outcome) {
  const bool had_work = has_work(turn.job);
  if (const Error* error = std::get_if<Error>(&outcome)) {
    queues_[device].finish(turn, 0, {});
    error->kind() == Error::Kind::kUnavailable ? lose_device(device, error->what())
                                               : fail_job(turn.job, *error);
  } else {
    auto& tally = std::get<Tally>(outcome);
    const Device& where = queues_[device].device();
    queues_[device].finish(turn, work.slice.samples(), tally.time);
    if (options_.on_slice)
      options_.on_slice(where, sampler, work.slice.samples(), tally.time / where.workers);
    if (running_.contains(turn.job)) deliver(turn.job, work, std::move(tally));
  }
  dispatch(device);

  // Other devices have slots to fill only if the job was held back. A cluster has too many to ask each time.
  if (!had_work && has_work(turn.job)) dispatch_everywhere();
}

void Engine::deliver(JobId id, const Job::Work& work, Tally tally) {
  Job& job = *running_.at(id)->job;
  const auto outcome = attempt([&] {
    job.deliver(work, std::move(tally));
    return job.not_finite();
  });
  if (const Error* error = std::get_if<Error>(&outcome)) {
    fail_job(id, *error);
  } else if (const std::optional<NotFinite>& sample = std::get<0>(outcome)) {
    set_aside(id, withdraw(id), [problem = job.problem(), at = *sample]() -> std::unique_ptr<Job> {
      throw not_finite_error(problem, at);
    });
  } else {
    review(id);
  }
}

// Ticks that piled up behind a slow task would delay the tallies behind them, and then age slices that have
// only just begun.
void Engine::post_tick() {
  if (!tick_waits_.exchange(true)) strand_.post([this] { tick(); });
}

void Engine::tick() {
  tick_waits_ = false;
  for (std::size_t device = 0; device < queues_.size(); ++device) {
    if (queues_[device].age(kTick) > options_.slice_timeout) {
      lose_device(device, fmt::format("a slice has not finished in {} s", options_.slice_timeout.count()));
    }
  }
  for (const JobId id : running_ids()) review(id);
  const bool idle = lost_ || std::ranges::all_of(queues_, &DeviceQueue::idle);
  if (running_.empty() && idle) ticker_.set_running(false);
}

StopReason Engine::stop_reason(const Running& running, Clock::time_point now) const {
  const StopReason reason = running.job->stop_reason(now - running.started);
  const bool out_of_grace = drain_deadline_ && now >= *drain_deadline_;
  return reason == StopReason::kNone && out_of_grace ? StopReason::kShutdown : reason;
}

// Ends the job if it should end, and otherwise puts it in line for an update if one is due.
void Engine::review(JobId id) {
  const auto found = running_.find(id);
  if (found == running_.end()) return;
  Running& running = *found->second;
  if (running.reader_waits) send_rows(running);
  const Clock::time_point now = Clock::now();
  if (const StopReason reason = stop_reason(running, now); reason != StopReason::kNone) {
    finish(id, reason);
    return;
  }
  if (now - running.started >= running.next_update && running.job->has_estimate() &&
      !std::exchange(running.awaits_update, true)) {
    updates_.add(id);
  }
  send_updates(now);
}

void Engine::send_rows(Running& running) {
  const std::optional<Rows> rows = running.job->take_rows(running.device);
  if (!rows) return;
  running.reader_waits = false;
  running.listener->on_rows(*rows);
}

void Engine::send_updates(Clock::time_point now) {
  while (const std::optional<JobId> id = updates_.take(now)) {
    const auto found = running_.find(*id);
    // A job that is about to end sends its result instead.
    if (found == running_.end() || stop_reason(*found->second, now) != StopReason::kNone) continue;
    send_update(*id, *found->second, now);
    const Clock::time_point began = std::exchange(now, Clock::now());
    updates_.charge(began, now);
  }
}

void Engine::send_update(JobId id, Running& running, Clock::time_point now) {
  const Seconds elapsed = now - running.started;
  running.awaits_update = false;
  running.next_update = std::max<Seconds>(running.next_update + kUpdatePeriod, elapsed + kUpdatePeriod / 2);
  const Estimate update = running.job->estimate(running.device, elapsed, StopReason::kNone);
  // A long job is handed over at once, so that it can go on elsewhere. A first update is too rough to judge
  // by.
  if (drain_deadline_ && elapsed > kUpdatePeriod && update.remaining > *drain_deadline_ - now) {
    finish(id, StopReason::kShutdown);
  } else if (!update.summary.undefined) {
    running.listener->on_estimate(update);
  }
}

void Engine::finish(JobId id, StopReason reason) {
  const std::shared_ptr<Running> running = retire(id);
  if (!running) return;
  const Estimate last = running->job->estimate(running->device, Clock::now() - running->started, reason);
  if (reason == StopReason::kShutdown && (last.summary.samples == 0 || last.summary.undefined)) {
    running->listener->on_error(stopping());
  } else if (last.summary.undefined && reason != StopReason::kCancelled) {
    running->listener->on_error(*last.summary.undefined);
  } else {
    running->listener->on_estimate(last);
  }
}

void Engine::fail_job(JobId id, const Error& error) {
  if (const std::shared_ptr<Running> running = retire(id)) running->listener->on_error(error);
}

void Engine::lose_device(std::size_t device, std::string_view cause) {
  if (lost_) return;
  const Error error(Error::Kind::kUnavailable,
                    fmt::format("device {} is lost: {}", queues_[device].device().id, cause));
  lost_ = error;
  admission_.close(error);
  if (options_.on_device_lost) options_.on_device_lost(error);
  for (const JobId id : running_ids()) fail_job(id, error);
}

std::shared_ptr<Engine::Running> Engine::withdraw(JobId id) {
  auto node = running_.extract(id);
  if (!node) return nullptr;
  for (DeviceQueue& queue : queues_) queue.remove(id);
  return std::move(node.mapped());
}

// The job's place is free before its listener hears the end, so a client can reuse it at once.
std::shared_ptr<Engine::Running> Engine::retire(JobId id) {
  std::shared_ptr<Running> running = withdraw(id);
  if (running) running->place.reset();
  return running;
}

std::vector<JobId> Engine::running_ids() const {
  std::vector<JobId> ids;
  ids.reserve(running_.size());
  for (const auto& [id, running] : running_) ids.push_back(id);
  return ids;
}

}  // namespace mcpi
