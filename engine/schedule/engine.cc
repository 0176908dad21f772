// The part of Engine that callers reach.
#include "engine/schedule/engine.h"

#include <algorithm>
#include <future>

#include "engine/schedule/costs.h"
#include "engine/schedule/devices.h"

namespace mcpi {
namespace {

constexpr int kQuickCheckers = 2;
constexpr Seconds kQuickCheck{0.001};
constexpr int kLongCheckers = 4;
constexpr Seconds kLongCheck{0.25};
constexpr int kClerks = 4;
constexpr Seconds kLoan{0.005};

// An id that was read from one replica, or before a restart, should not name another server's job.
JobId first_id() { return fresh_seed() % 1'000'000'000; }

std::optional<Seconds> sooner(std::optional<Seconds> one, std::optional<Seconds> other) {
  if (one && other) return std::min(*one, *other);
  return one ? one : other;
}

}  // namespace

Engine::Engine(Backends backends, EngineOptions options)
    : backends_(std::move(backends)),
      options_(std::move(options)),
      admission_({options_.max_jobs, options_.max_jobs_per_owner, options_.max_job_bytes}),
      last_id_(first_id()),
      quick_checkers_(std::make_unique<FairPool>(kQuickCheckers, kQuickCheck)),
      long_checkers_(std::make_unique<FairPool>(kLongCheckers, kLongCheck)),
      clerks_(std::make_unique<FairPool>(kClerks, kLoan)),
      ticker_(kTick, [this] { post_tick(); }) {
  for (const auto& backend : backends_.list) queues_.emplace_back(backend->device());
}

Engine::~Engine() {
  drain({});
  ticker_.stop();
  quick_checkers_.reset();
  long_checkers_.reset();
  clerks_.reset();
  backends_.list.clear();  // Slices in flight still call back, so the rest must outlive them.
}

JobId Engine::submit(Request request, std::shared_ptr<Listener> listener, Owner owner) {
  const bool of_model = request.model.has_value();
  const auto pi =
      of_model ? nullptr : std::make_shared<Job>(make_plan(request, options_.caps), request.state);
  Device device = combined_device(backends_, request.device, of_model);
  const Held running =
      enrol({.owner = std::move(owner),
             .kind = request.rows ? JobStatus::Kind::kRows : JobStatus::Kind::kEstimate,
             .of_model = of_model,
             .sampler = request.sampler},
            pi ? bytes_while_running(pi->plan(), device) : bytes_while_waiting(request), std::move(listener));
  running->job = pi;
  running->time_limit = sooner(request.time, options_.caps.time);
  running->device = std::move(device);
  running->may_move = !request.device;

  const JobId id = running->status.id;
  if (pi) {
    strand_.post([this, running] { start(running); });
  } else {
    strand_.post([this, running, kept = std::make_shared<const Request>(std::move(request))] {
      check_briefly(running, kept);
    });
  }
  return id;
}

JobId Engine::admit(const PointsRequest& request, std::shared_ptr<Listener> listener, Owner owner) {
  Held running = enrol({.owner = std::move(owner),
                        .kind = JobStatus::Kind::kPoints,
                        .sampler = request.sampler,
                        .phase = JobStatus::Phase::kSending},
                       bytes_while_running(request), std::move(listener));
  running->time_limit = options_.caps.time;
  const JobId id = running->status.id;
  strand_.post([this, running = std::move(running)] { set_aside(running); });
  return id;
}

Engine::Held Engine::enrol(JobStatus status, u64 bytes, std::shared_ptr<Listener> listener) {
  Held running = std::make_shared<Running>();
  running->place = admission_.take_place(status.owner.id, bytes);
  running->status = std::move(status);
  running->status.id = ++last_id_;
  running->listener = std::move(listener);
  return running;
}

void Engine::count_points(JobId id, u64 sent, u64 of) {
  strand_.post([this, id, sent, of] {
    if (Running* running = find(id, std::nullopt)) running->status.count_sent(sent, of);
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

void Engine::cancel(JobId id) {
  cancel(id, std::nullopt, [](bool /*found*/) {});
}

void Engine::cancel(JobId id, std::optional<OwnerId> owner, std::function<void(bool)> done) {
  strand_.post([this, id, owner, done = std::move(done)] {
    with_job(id, [this, id, owner, done] {
      const bool found = find(id, owner) != nullptr;
      if (found) end_cancelled(id);
      done(found);
    });
  });
}

void Engine::end_cancelled(JobId id) {
  if (aside_.contains(id)) abandon(id)->on_estimate({.stop_reason = StopReason::kCancelled});
  finish(id, StopReason::kCancelled);
}

void Engine::list(std::optional<OwnerId> owner, std::function<void(std::vector<JobStatus>)> done) {
  strand_.post([this, owner, done = std::move(done)] {
    std::vector<JobStatus> statuses;
    for (const auto* jobs : {&running_, &aside_}) {
      for (const auto& [id, running] : *jobs) {
        if (owner && running->status.owner.id != *owner) continue;
        JobStatus& status = statuses.emplace_back(running->status);
        status.device = running->device.name;
        status.elapsed = Clock::now() - running->started;
        if (!running->reader_waits) status.phase = JobStatus::Phase::kSending;
      }
    }
    std::ranges::sort(statuses, {}, &JobStatus::id);
    done(std::move(statuses));
  });
}

std::vector<JobStatus> Engine::list() {
  const auto listed = std::make_shared<std::promise<std::vector<JobStatus>>>();
  list(std::nullopt, [listed](std::vector<JobStatus> statuses) { listed->set_value(std::move(statuses)); });
  return listed->get_future().get();
}

void Engine::drain(Seconds grace) {
  admission_.close(stopping());
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(grace);
  strand_.post([this, deadline] { drain_deadline_ = deadline; });
  admission_.await_empty(deadline);

  const auto ended = std::make_shared<std::promise<void>>();
  strand_.post([this, ended] {
    drain_deadline_ = Clock::time_point::min();
    for (const JobId id : running_ids()) with_job(id, [this, id] { review(id); });
    after_loans([this, ended] {
      review_aside();
      ended->set_value();
    });
  });
  ended->get_future().wait();
}

// Ticks that piled up behind a slow task would delay the tallies behind them, and then age slices that have
// only just begun.
void Engine::post_tick() {
  if (!tick_waits_.exchange(true)) strand_.post([this] { tick(); });
}

void Engine::tick() {
  tick_waits_ = false;
  for (std::size_t device = 0; device < queues_.size(); ++device) watch_slices(device);
  for (const JobId id : running_ids()) review(id);
  review_aside();
  const bool idle = lost_ || std::ranges::all_of(queues_, &DeviceQueue::idle);
  if (running_.empty() && aside_.empty() && idle) ticker_.set_running(false);
}

Engine::Running* Engine::find(JobId id, std::optional<OwnerId> owner) const {
  const std::map<JobId, Held>& jobs = aside_.contains(id) ? aside_ : running_;
  const auto found = jobs.find(id);
  if (found == jobs.end() || (owner && found->second->status.owner.id != *owner)) return nullptr;
  return found->second.get();
}

std::vector<JobId> Engine::running_ids() const {
  std::vector<JobId> ids;
  ids.reserve(running_.size());
  for (const auto& [id, running] : running_) ids.push_back(id);
  return ids;
}

}  // namespace mcpi
