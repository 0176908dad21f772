#include "tests/support/jobs.h"

#include "cpu/count_hits.h"
#include "cpu/model/slice_runner.h"
#include "tests/support/await.h"

namespace mcpi::test {

void Recorder::on_estimate(const Estimate& estimate) {
  const std::lock_guard lock(mutex_);
  EXPECT_FALSE(has_ended());
  estimates_.push_back(estimate);
  changed_.notify_all();
}

void Recorder::on_error(const Error& error) {
  const std::lock_guard lock(mutex_);
  EXPECT_FALSE(has_ended());
  error_ = unshared(error);
  changed_.notify_all();
}

Estimate Recorder::first() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return error_ || !estimates_.empty(); });
  if (estimates_.empty() && error_) throw unshared(*error_);
  return estimates_.front();
}

Estimate Recorder::last() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return has_ended(); });
  if (error_) throw unshared(*error_);
  return estimates_.back();
}

bool Recorder::ended() {
  const std::lock_guard lock(mutex_);
  return has_ended();
}

std::vector<Estimate> Recorder::estimates() {
  const std::lock_guard lock(mutex_);
  return estimates_;
}

bool Recorder::has_ended() const {
  return error_ || (!estimates_.empty() && estimates_.back().stop_reason != StopReason::kNone);
}

std::shared_ptr<Recorder> submit(Engine& engine, const Request& request) {
  auto recorder = std::make_shared<Recorder>();
  engine.submit(request, recorder);
  return recorder;
}

Backends only(std::unique_ptr<Backend> backend) {
  Backends backends{.why_no_gpu = "the test has none"};
  backends.list.push_back(std::move(backend));
  return backends;
}

Estimate run_inline(const Request& request, u64 slice_size, u64 most_slices, const Caps& caps) {
  auto job = std::make_shared<Job>(make_plan(request, caps), request.state);
  std::optional<cpu::SliceRunner> model;
  while (most_slices > 0 && job->has_work()) {
    --most_slices;
    if (request.model && !model) model.emplace(job->problem());
    const Job::Work work = job->take(slice_size);
    job->deliver(work,
                 model ? (*model)(work.slice) : Tally{cpu::count_hits(job->problem().sampling, work.slice)});
    if (!job->awaits_learning()) continue;
    job = job->learn();
    model.reset();
  }
  if (const std::optional<NotFinite> sample = job->not_finite())
    throw not_finite_error(job->problem(), *sample);
  return job->estimate({}, Seconds(1), job->stop_reason({}));
}

std::vector<double> rows_of(Request request) {
  request.rows = true;
  const Plan plan = make_plan(request, {});
  return cpu::SliceRunner(plan.problem)({0, plan.samples.value}).rows;
}

}  // namespace mcpi::test
