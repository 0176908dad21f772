// The part of Engine that brings a job to its first slice: it checks the model, and finds devices to run it.
#include "engine/schedule/costs.h"
#include "engine/schedule/devices.h"
#include "engine/schedule/engine.h"

namespace mcpi {
namespace {

Warning cpu_fallback(std::string_view why) {
  return {Warning::Code::kCpuFallback, "", fmt::format("this runs on the CPU: {}", why)};
}

}  // namespace

void Engine::check_briefly(const Held& running, const std::shared_ptr<const Request>& request) {
  set_aside(running, *quick_checkers_, [this, running, request]() -> Step {
    if (is_quick_to_check(*request)) return check(running, *request);
    return [this, running, request] { check_at_length(running, request); };
  });
}

void Engine::check_at_length(const Held& running, const std::shared_ptr<const Request>& request) {
  set_aside(running, *long_checkers_, [this, running, request] {
    running->place->resize(bytes_while_checked_at_length(*request));
    return check(running, *request);
  });
}

Engine::Step Engine::check(const Held& running, const Request& request) {
  const auto job = std::make_shared<Job>(make_plan(request, options_.caps), request.state);
  running->place->resize(bytes_while_running(job->plan(), running->device));
  return [this, running, job] {
    running->job = job;
    start(running);
  };
}

void Engine::set_aside(const Held& running) {
  aside_.emplace(running->status.id, running);
  ticker_.set_running(true);
}

// Runs `work` off the strand. Then it takes the step that `work` gives, or ends the job with what it throws.
void Engine::set_aside(const Held& running, FairPool& pool, std::function<Step()> work) {
  set_aside(running);
  pool.push(running->status.owner.id, [this, running, work = std::move(work)] {
    if (running->abandoned) return;
    strand_.post([this, running, outcome = attempt(work)] {
      if (aside_.erase(running->status.id) == 0) return;
      if (const Error* error = std::get_if<Error>(&outcome)) {
        running->place.reset();
        running->listener->on_error(*error);
      } else {
        std::get<Step>(outcome)();
      }
    });
  });
}

// The job keeps its place until a checker lets go of it, so cancelled checks cannot pile up.
std::shared_ptr<Listener> Engine::abandon(JobId id) {
  const Held running = std::move(aside_.extract(id).mapped());
  running->abandoned = true;
  return std::move(running->listener);
}

void Engine::start(const Held& running) {
  const JobId id = running->status.id;
  running->status.phase = JobStatus::Phase::kCompiling;
  if (const auto& limit = running->job->plan().time) running->time_limit = limit->value;
  running_.emplace(id, running);
  ticker_.set_running(true);
  if (lost_) fail_job(id, *lost_);
  review(id);  // A saved state may already meet a stop rule.
  if (running_.contains(id)) prepare(id, *running);
}

// The run then starts as a new job would, with the same place, listener and clock.
void Engine::learn(const Held& running) {
  FairPool& pool = is_quick_to_learn_from(running->job->plan()) ? *quick_checkers_ : *long_checkers_;
  set_aside(running, pool, [this, running]() -> Step {
    const std::shared_ptr<Job> job = running->job->learn();
    running->place->resize(bytes_while_running(job->plan(), running->device));
    return [this, running, job] {
      running->job = job;
      ++running->stage;
      running->candidates = 0;
      running->prepared = running->awaits_update = false;
      start(running);
    };
  });
}

void Engine::prepare(JobId id, Running& running) {
  Problem problem = running.job->problem();
  problem.owner = running.status.owner.id;
  for (std::size_t device = 0; device < queues_.size(); ++device) {
    Backend& backend = *backends_.list[device];
    if (!takes_part(backend.device(), running.device, running.status.of_model)) continue;
    ++running.candidates;
    backend.prepare(problem, [this, device, id, stage = running.stage](auto outcome) {
      strand_.post([this, device, id, stage, outcome = std::move(outcome)] {
        with_job(id, [this, device, id, stage, outcome] { on_prepared(device, id, stage, outcome); });
      });
    });
  }
}

void Engine::on_prepared(std::size_t device, JobId id, int stage,
                         std::variant<std::shared_ptr<Kernel>, Error> outcome) {
  const Error* error = std::get_if<Error>(&outcome);
  if (error != nullptr && error->kind() == Error::Kind::kUnavailable) lose_device(device, error->what());
  const auto found = running_.find(id);
  if (found == running_.end() || found->second->stage != stage) return;
  Running& running = *found->second;

  if (error != nullptr) {
    error->kind() == Error::Kind::kNoDevice ? on_turned_down(id, running, *error) : fail_job(id, *error);
    return;
  }
  const Device& ready = backends_.list[device]->device();
  if (!running.prepared && running.stage == 0) advise_on(ready, running);
  // OpenCL compiles pi too.
  if (!std::exchange(running.prepared, true) && (running.status.of_model || ready.is_opencl())) {
    running.job->set_ready(Clock::now() - running.started);
  }
  running.status.phase = running.job->is_pilot() ? JobStatus::Phase::kPilot : JobStatus::Phase::kSampling;
  queues_[device].add(id, std::get<0>(std::move(outcome)), running.status.owner.id);
  dispatch(device);
}

// Tells a job's owner how it could run faster here.
void Engine::advise_on(const Device& device, Running& running) {
  if (running.may_move && device.kind == DeviceKind::kCpu && backends_.gpu_is_unusable &&
      !has_device(backends_, DeviceKind::kGpu)) {
    running.job->warn(cpu_fallback(backends_.why_no_gpu));
  }
  if (!device.slow_doubles || running.status.kind != JobStatus::Kind::kEstimate) return;
  const auto model = running.job->problem().model;
  if (model && model->precision == Precision::kDouble &&
      told_of_slow_doubles_.insert(running.status.owner.id).second) {
    running.job->warn({Warning::Code::kSlowDoubles, "",
                       fmt::format("{} is slow in double precision; single precision is much faster on it, "
                                   "and enough for most models",
                                   device.name),
                       "precision"});
  }
}

void Engine::on_turned_down(JobId id, Running& running, const Error& why) {
  if (--running.candidates > 0) return;
  if (running.device.kind == DeviceKind::kCpu) {
    fail_job(id, why);
    return;
  }
  if (!running.may_move || !has_device(backends_, DeviceKind::kCpu)) {
    fail_job(id, Error(why.kind(), fmt::format("{}; the CPU can run this job", why.what())));
    return;
  }
  running.device = combined_device(backends_, DeviceKind::kCpu, running.status.of_model);
  const auto outcome = attempt([&] {
    running.place->resize(bytes_while_running(running.job->plan(), running.device));
    return true;
  });
  if (const Error* no_room = std::get_if<Error>(&outcome)) {
    fail_job(id, *no_room);
    return;
  }
  running.job->warn(cpu_fallback(why.what()));
  prepare(id, running);
}

}  // namespace mcpi
