// The part of Engine that lends bulky jobs to clerks, since their tallies and estimates take too long for the
// strand. While a job is lent, the strand only hands out its slices.
#include "engine/schedule/engine.h"

namespace mcpi {

// Takes the step now, or else in its turn once the job is back.
void Engine::with_job(JobId id, Step step) {
  const auto found = running_.find(id);
  if (found != running_.end() && found->second->lent) {
    found->second->put_off.push_back(std::move(step));
  } else {
    step();
  }
}

// Runs `work`, which may use only the job, its place and its listener, and must not throw. Then it takes the
// step that `work` gives.
void Engine::work_on(const Held& running, std::function<Step()> work) {
  if (!running->job->plan().bulky) {
    work()();
    return;
  }
  running->lent = true;
  ++loans_;
  clerks_->push(running->status.owner.id, [this, running, work = std::move(work)] {
    strand_.post([this, running, step = work()] { take_back(*running, step); });
  });
}

void Engine::take_back(Running& running, const Step& step) {
  running.lent = false;
  step();
  while (!running.lent && !running.put_off.empty()) {
    const Step next = std::move(running.put_off.front());
    running.put_off.pop_front();
    next();
  }
  dispatch_everywhere();
  if (--loans_ > 0) return;
  for (const Step& next : std::exchange(after_loans_, {})) next();
}

// Takes the step once no job is lent.
void Engine::after_loans(Step step) {
  if (loans_ > 0) {
    after_loans_.push_back(std::move(step));
  } else {
    step();
  }
}

}  // namespace mcpi
