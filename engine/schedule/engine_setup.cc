// The part of Engine that brings a job to its first slice: it checks the model, and finds devices to run it.
#include "engine/schedule/devices.h"
#include "engine/schedule/engine.h"

namespace mcpi {

// Runs `check` off the strand. Then it starts the job that `check` gives, or ends it with what `check`
// throws.
void Engine::set_aside(JobId id, const std::shared_ptr<Running>& running,
                       std::function<std::unique_ptr<Job>()> check) {
  aside_.emplace(id, running);
  checkers_->push([this, id, running, check = std::move(check)] {
    if (running->abandoned) return;
    const auto outcome = attempt([&] {
      running->job = check();
      return running;
    });
    strand_.post([this, id, running, outcome] {
      if (aside_.erase(id) == 0) return;
      if (const Error* error = std::get_if<Error>(&outcome)) {
        running->place.reset();
        running->listener->on_error(*error);
      } else {
        start(id, running);
      }
    });
  });
}

// The job keeps its place until a checker lets go of it, so cancelled checks cannot pile up.
std::shared_ptr<Listener> Engine::abandon(JobId id) {
  const std::shared_ptr<Running> running = std::move(aside_.extract(id).mapped());
  running->abandoned = true;
  return std::move(running->listener);
}

void Engine::prepare(JobId id, Running& running) {
  for (std::size_t device = 0; device < queues_.size(); ++device) {
    Backend& backend = *backends_.list[device];
    if (!takes_part(backend.device(), running.device, running.job->problem().model != nullptr)) continue;
    ++running.candidates;
    backend.prepare(running.job->problem(), [this, device, id](auto outcome) {
      strand_.post([this, device, id, outcome = std::move(outcome)] { on_prepared(device, id, outcome); });
    });
  }
}

void Engine::on_prepared(std::size_t device, JobId id, std::variant<std::shared_ptr<Kernel>, Error> outcome) {
  const Error* error = std::get_if<Error>(&outcome);
  if (error != nullptr && error->kind() == Error::Kind::kUnavailable) lose_device(device, error->what());
  const auto found = running_.find(id);
  if (found == running_.end()) return;
  Running& running = *found->second;

  if (error != nullptr) {
    error->kind() == Error::Kind::kNoDevice ? on_turned_down(id, running, *error) : fail_job(id, *error);
    return;
  }
  if (!std::exchange(running.prepared, true) && running.job->problem().model) {
    running.job->set_ready(Clock::now() - running.started);
  }
  queues_[device].add(id, std::get<0>(std::move(outcome)));
  dispatch(device);
}

void Engine::on_turned_down(JobId id, Running& running, const Error& why) {
  if (--running.candidates > 0) return;
  if (!running.may_move || running.device.kind == DeviceKind::kCpu ||
      !has_device(backends_, DeviceKind::kCpu)) {
    fail_job(id, why);
    return;
  }
  running.device = combined_device(backends_, DeviceKind::kCpu, running.job->problem().model != nullptr);
  running.job->warn({Warning::Code::kCpuFallback, "", fmt::format("this runs on the CPU: {}", why.what())});
  prepare(id, running);
}

}  // namespace mcpi
