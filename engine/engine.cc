#include "engine/engine.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

namespace mcpi {
namespace {

using std::chrono_literals::operator""ms;

constexpr auto kTick = 20ms;
constexpr auto kFirstUpdate = 20ms;  // Shorter jobs send only their result.
constexpr auto kUpdatePeriod = 100ms;

Error stopping() { return {Error::Kind::kUnavailable, "the server is shutting down"}; }

}  // namespace

Engine::Engine(Backends backends, EngineOptions options)
    : backends_(std::move(backends)),
      options_(std::move(options)),
      admission_(options_.max_jobs),
      ticker_(kTick, [this] { strand_.post([this] { tick(); }); }) {
  for (const auto& backend : backends_.list) queues_.emplace_back(backend->device());
}

Engine::~Engine() {
  drain({});
  ticker_.stop();
  backends_.list.clear();  // Slices in flight still call back, so the rest must outlive them.
}

JobId Engine::submit(const Request& request, std::shared_ptr<Listener> listener) {
  const auto running = std::make_shared<Running>(
      Running{Job(make_plan(request, options_.caps), request.state), std::move(listener),
              combined_device(request.device), Clock::now(), kFirstUpdate, take_place()});
  const JobId id = ++last_id_;
  strand_.post([this, id, running] { start(id, running); });
  return id;
}

void Engine::cancel(JobId id) {
  strand_.post([this, id] { finish(id, StopReason::kCancelled); });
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
    ended->set_value();
  });
  ended->get_future().wait();
}

Device Engine::combined_device(std::optional<DeviceKind> kind) const {
  const auto is_gpu = [](const auto& backend) { return backend->device().kind == DeviceKind::kGpu; };
  Device combined{
      kind.value_or(std::ranges::any_of(backends_.list, is_gpu) ? DeviceKind::kGpu : DeviceKind::kCpu)};

  std::map<std::string, int> counts;
  for (const auto& backend : backends_.list) {
    const Device& device = backend->device();
    if (device.kind != combined.kind) continue;
    if (counts.empty()) combined.architecture = device.architecture;
    ++counts[device.name];
  }
  if (counts.empty() && combined.kind == DeviceKind::kGpu) {
    fail(Error::Kind::kNoDevice, "there is no GPU to run on: {}", backends_.why_no_gpu);
  }
  if (counts.empty()) fail(Error::Kind::kNoDevice, "this server runs jobs only on its GPUs");

  std::vector<std::string> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts)
    names.push_back(count == 1 ? name : fmt::format("{} x {}", count, name));
  combined.name = fmt::to_string(fmt::join(names, " + "));
  return combined;
}

void Engine::start(JobId id, const std::shared_ptr<Running>& running) {
  running_.emplace(id, running);
  ticker_.set_running(true);
  if (lost_) fail_job(id, *lost_);
  review(id);  // A saved state may already meet a stop rule.
  if (!running_.contains(id)) return;

  for (std::size_t device = 0; device < queues_.size(); ++device) {
    Backend& backend = *backends_.list[device];
    if (backend.device().kind != running->device.kind) continue;
    backend.prepare(running->job.problem(), [this, device, id](auto outcome) {
      strand_.post([this, device, id, outcome = std::move(outcome)] { on_prepared(device, id, outcome); });
    });
  }
}

void Engine::on_prepared(std::size_t device, JobId id, std::variant<std::shared_ptr<Kernel>, Error> outcome) {
  if (const Error* error = std::get_if<Error>(&outcome)) {
    error->kind() == Error::Kind::kUnavailable ? lose_device(device, error->what()) : fail_job(id, *error);
  } else if (running_.contains(id)) {
    queues_[device].add(id, std::get<0>(std::move(outcome)));
    dispatch();
  }
}

void Engine::dispatch() {
  const auto has_work = [this](JobId id) { return running_.at(id)->job.has_work(); };
  for (std::size_t device = 0; device < queues_.size(); ++device) {
    while (const std::optional<DeviceQueue::Turn> turn = queues_[device].start(has_work)) {
      Job& job = running_.at(turn->job)->job;
      const Job::Work work = job.take(turn->size);
      const Sampler sampler = job.problem().sampling.sampler;
      turn->kernel->run(work.slice, [this, device, turn = *turn, sampler, work](auto outcome) {
        strand_.post([this, device, turn, sampler, work, outcome = std::move(outcome)]() mutable {
          on_tally(device, turn, sampler, work, std::move(outcome));
        });
      });
    }
  }
}

void Engine::on_tally(std::size_t device, const DeviceQueue::Turn& turn, Sampler sampler,
                      const Job::Work& work, std::variant<Tally, Error> outcome) {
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
    if (const auto found = running_.find(turn.job); found != running_.end()) {
      found->second->job.deliver(work, std::move(tally));
      review(turn.job);
    }
  }
  dispatch();
}

void Engine::tick() {
  for (std::size_t device = 0; device < queues_.size(); ++device) {
    if (queues_[device].age(kTick) > options_.slice_timeout) {
      lose_device(device, fmt::format("a slice has not finished in {} s", options_.slice_timeout.count()));
    }
  }
  for (const JobId id : running_ids()) review(id);
  const bool idle = lost_ || std::ranges::all_of(queues_, &DeviceQueue::idle);
  if (running_.empty() && idle) ticker_.set_running(false);
}

// Ends the job if it should end, and otherwise sends an update if one is due.
void Engine::review(JobId id) {
  const auto found = running_.find(id);
  if (found == running_.end()) return;
  Running& running = *found->second;
  const Clock::time_point now = Clock::now();
  const Seconds elapsed = now - running.started;

  StopReason reason = running.job.stop_reason(elapsed);
  if (reason == StopReason::kNone && drain_deadline_ && now >= *drain_deadline_)
    reason = StopReason::kShutdown;
  if (reason == StopReason::kNone && elapsed >= running.next_update && running.job.has_estimate()) {
    running.next_update = std::max<Seconds>(running.next_update + kUpdatePeriod, elapsed + kUpdatePeriod / 2);
    const Estimate update = running.job.estimate(running.device, elapsed, reason);
    // A long job is handed over at once, so that it can go on elsewhere. A first update is too rough to judge
    // by.
    if (drain_deadline_ && elapsed > kUpdatePeriod && update.remaining > *drain_deadline_ - now) {
      reason = StopReason::kShutdown;
    } else {
      running.listener->on_estimate(update);
    }
  }
  if (reason != StopReason::kNone) finish(id, reason);
}

void Engine::finish(JobId id, StopReason reason) {
  const std::shared_ptr<Running> running = retire(id);
  if (!running) return;
  if (reason == StopReason::kShutdown && !running->job.has_estimate()) {
    running->listener->on_error(stopping());
  } else {
    running->listener->on_estimate(
        running->job.estimate(running->device, Clock::now() - running->started, reason));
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

// The job's place is free before its listener hears the end, so a client can reuse it at once.
std::shared_ptr<Engine::Running> Engine::retire(JobId id) {
  auto node = running_.extract(id);
  if (!node) return nullptr;
  for (DeviceQueue& queue : queues_) queue.remove(id);
  node.mapped()->place.reset();
  return std::move(node.mapped());
}

std::vector<JobId> Engine::running_ids() const {
  std::vector<JobId> ids;
  ids.reserve(running_.size());
  for (const auto& [id, running] : running_) ids.push_back(id);
  return ids;
}

}  // namespace mcpi
