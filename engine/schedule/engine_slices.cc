// The part of Engine that keeps the devices fed, takes their tallies, and watches for one that is lost.
#include "engine/schedule/costs.h"
#include "engine/schedule/engine.h"

namespace mcpi {

bool Engine::has_work(JobId id) const {
  const auto found = running_.find(id);
  if (found == running_.end()) return false;
  const Running& running = *found->second;
  const int slots = running.device.slots;
  return running.lent ? running.job->may_take(slots) : running.job->has_work(slots);
}

void Engine::dispatch(std::size_t device) {
  while (const std::optional<DeviceQueue::Turn> turn =
             queues_[device].start(std::bind_front(&Engine::has_work, this))) {
    const Running& running = *running_.at(turn->job);
    const Flight flight{device, *turn, running.job->take(turn->size), running.status.sampler,
                        running.status.owner};
    turn->kernel->run(flight.work.slice, [this, flight](auto outcome) {
      strand_.post(
          [this, flight, outcome = std::move(outcome)]() mutable { on_tally(flight, std::move(outcome)); });
    });
  }
}

void Engine::dispatch_everywhere() {
  for (std::size_t device = 0; device < queues_.size(); ++device) dispatch(device);
}

void Engine::on_tally(const Flight& flight, std::variant<Tally, Error> outcome) {
  const JobId id = flight.turn.job;
  DeviceQueue& queue = queues_[flight.device];
  const bool had_work = has_work(id);
  if (const Error* error = std::get_if<Error>(&outcome)) {
    queue.finish(flight.turn);
    error->kind() == Error::Kind::kUnavailable ? lose_device(flight.device, error->what())
                                               : fail_job(id, *error);
  } else {
    auto& tally = std::get<Tally>(outcome);
    const u64 samples = flight.work.slice.samples();
    const Seconds busy = tally.time / queue.device().workers;
    queue.finish(flight.turn, samples, tally.time);
    if (options_.on_slice) options_.on_slice(queue.device(), flight.sampler, samples, busy);
    if (options_.on_use) options_.on_use(flight.owner, busy);
    with_job(id, [this, id, work = flight.work, tally = std::move(tally)]() mutable {
      if (running_.contains(id)) deliver(id, work, std::move(tally));
    });
  }
  dispatch(flight.device);

  // Other devices have slots to fill only if the job was held back. A cluster has too many to ask each time.
  if (!had_work && has_work(id)) dispatch_everywhere();
}

void Engine::deliver(JobId id, const Job::Work& work, Tally tally) {
  const Held running = running_.at(id);
  work_on(running, [this, id, running, work, tally = std::move(tally)]() mutable -> Step {
    const auto outcome = attempt([&] {
      running->job->deliver(work, std::move(tally));
      return running->job->not_finite();
    });
    return [this, id, outcome] { on_merged(id, outcome); };
  });
}

void Engine::on_merged(JobId id, const std::variant<std::optional<NotFinite>, Error>& outcome) {
  if (const Error* error = std::get_if<Error>(&outcome)) {
    fail_job(id, *error);
  } else if (const std::optional<NotFinite>& sample = std::get<0>(outcome)) {
    const Problem& problem = running_.at(id)->job->problem();
    FairPool& pool = is_quick_to_evaluate(problem.model->model) ? *quick_checkers_ : *long_checkers_;
    running_.at(id)->status.phase = JobStatus::Phase::kChecking;
    set_aside(withdraw(id), pool, [problem, at = *sample]() -> Step { throw not_finite_error(problem, at); });
  } else if (running_.at(id)->job->awaits_learning()) {
    learn(withdraw(id));
  } else {
    review(id);
  }
}

void Engine::watch_slices(std::size_t device) {
  const double limit = options_.slice_timeout.count();
  for (const JobId id : queues_[device].age(kTick, options_.slice_timeout)) {
    if (queues_[device].device().may_hang) {
      lose_device(device, fmt::format("a slice has not finished in {} s", limit));
    } else if (running_.contains(id)) {
      fail_job(id,
               {Error::Kind::kCutShort,
                fmt::format("the job is too slow for this server: a few of its samples took more than {} s",
                            limit)});
    }
  }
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

}  // namespace mcpi
