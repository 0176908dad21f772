// Runs jobs on devices.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "engine/backend.h"
#include "engine/estimate.h"
#include "engine/job/job.h"
#include "engine/job/points.h"
#include "engine/request.h"
#include "engine/schedule/admission.h"
#include "engine/schedule/device_queue.h"
#include "engine/schedule/fair_pool.h"
#include "engine/schedule/job_status.h"
#include "engine/schedule/listener.h"
#include "engine/schedule/strand.h"
#include "engine/schedule/ticker.h"
#include "engine/schedule/update_queue.h"

namespace mcpi {

struct EngineOptions {
  int max_jobs = 256;
  int max_jobs_per_owner = std::numeric_limits<int>::max();
  u64 max_job_bytes = std::numeric_limits<u64>::max();  // For all jobs together.
  Caps caps;

  // A slice held this long fails its job. If the device is one that may hang, it is taken for lost.
  Seconds slice_timeout{30};

  // These are called as a listener is.
  std::function<void(const Device&, Sampler, u64 samples, Seconds busy)> on_slice;
  std::function<void(const Owner&, Seconds busy)> on_use;
  std::function<void(const Error&)> on_device_lost;
};

// Thread-safe. Once a device is lost, every job fails as kUnavailable and no more are admitted.
class Engine {
 public:
  Engine(Backends backends, EngineOptions options);
  ~Engine();

  // Throws Error if the job is not admitted, and then never calls the listener. A request with a model is
  // checked after it is admitted, so its mistakes go to the listener.
  JobId submit(Request request, std::shared_ptr<Listener> listener, Owner owner = {});

  // Admits a job as `submit` does. The caller makes the points, counts them, and cancels the job when it has
  // done. The listener hears only of the end.
  JobId admit(const PointsRequest& request, std::shared_ptr<Listener> listener, Owner owner);
  void count_points(JobId id, u64 sent, u64 of);

  void ask_for_rows(JobId id);

  // Ends the job with kCancelled, unless it has ended.
  void cancel(JobId id);

  // These two reach the jobs of one owner, or else everyone's. `done` is called as a listener is.
  void cancel(JobId id, std::optional<OwnerId> owner, std::function<void(bool found)> done);
  void list(std::optional<OwnerId> owner, std::function<void(std::vector<JobStatus>)> done);

  // It waits for the engine, so a listener must not call it.
  std::vector<JobStatus> list();

  // Admits no more, and returns once every job has ended. Those that cannot finish within `grace` end with
  // kShutdown.
  void drain(Seconds grace);

  // For what a listener still holds of a job that has ended.
  std::unique_ptr<Admission::Place> hold(u64 bytes) { return admission_.hold(bytes); }

  int active_jobs() const { return admission_.jobs(); }
  u64 job_bytes() const { return admission_.bytes(); }
  const Backends& backends() const { return backends_; }
  const EngineOptions& options() const { return options_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Step = std::function<void()>;

  static constexpr std::chrono::milliseconds kTick{20};

  struct Running {
    JobStatus status;
    std::shared_ptr<Job> job;  // Null while its model is being checked, and for points.
    std::shared_ptr<Listener> listener;
    std::optional<Seconds> time_limit;
    Device device;          // Stands for all the devices of the job's kind.
    bool may_move = false;  // The request named no kind of device.
    int candidates = 0;     // The devices of its kind that have not turned it down.
    bool prepared = false;
    int stage = 0;  // How many pilots it has had.
    Clock::time_point started = Clock::now();
    Seconds next_update = std::chrono::milliseconds(20);  // Shorter jobs send only their result.
    bool awaits_update = false;
    bool reader_waits = true;
    std::unique_ptr<Admission::Place> place;
    std::atomic<bool> abandoned = false;
    bool lent = false;         // A clerk has its job.
    std::deque<Step> put_off;  // Until then.
  };
  using Held = std::shared_ptr<Running>;

  struct Flight {
    std::size_t device;
    DeviceQueue::Turn turn;
    Job::Work work;
    Sampler sampler;
    Owner owner;
  };

  static Error stopping() { return {Error::Kind::kUnavailable, "the server is shutting down"}; }

  Held enrol(JobStatus status, u64 bytes, std::shared_ptr<Listener> listener);
  void post_tick();
  Step check(const Held& running, const Request& request);  // Runs on a checker.

  // All of the rest run on the strand.
  void tick();
  void end_cancelled(JobId id);
  Running* find(JobId id, std::optional<OwnerId> owner) const;
  std::vector<JobId> running_ids() const;

  // engine_setup.cc
  void check_briefly(const Held& running, const std::shared_ptr<const Request>& request);
  void check_at_length(const Held& running, const std::shared_ptr<const Request>& request);
  void set_aside(const Held& running);
  void set_aside(const Held& running, FairPool& pool, std::function<Step()> work);
  std::shared_ptr<Listener> abandon(JobId id);
  void start(const Held& running);
  void learn(const Held& running);
  void prepare(JobId id, Running& running);
  void on_prepared(std::size_t device, JobId id, int stage,
                   std::variant<std::shared_ptr<Kernel>, Error> outcome);
  void on_turned_down(JobId id, Running& running, const Error& why);
  void advise_on(const Device& device, Running& running);

  // engine_loans.cc
  void with_job(JobId id, Step step);
  void work_on(const Held& running, std::function<Step()> work);
  void take_back(Running& running, const Step& step);
  void after_loans(Step step);

  // engine_slices.cc
  bool has_work(JobId id) const;
  void dispatch(std::size_t device);
  void dispatch_everywhere();
  void on_tally(const Flight& flight, std::variant<Tally, Error> outcome);
  void deliver(JobId id, const Job::Work& work, Tally tally);
  void on_merged(JobId id, const std::variant<std::optional<NotFinite>, Error>& outcome);
  void watch_slices(std::size_t device);
  void lose_device(std::size_t device, std::string_view cause);

  // engine_review.cc
  void review(JobId id);
  void review_aside();
  StopReason stop_reason(const Running& running, Clock::time_point now) const;
  static std::optional<Error> lateness(const Running& running, Clock::time_point now);
  static void send_rows(Running& running);
  void send_updates(Clock::time_point now);
  void send_update(const Held& running, Clock::time_point now);
  static void send_last(Running& running, StopReason reason);
  void finish(JobId id, StopReason reason);
  void fail_job(JobId id, const Error& error);
  Held withdraw(JobId id);

  Backends backends_;
  const EngineOptions options_;

  Admission admission_;
  std::atomic<JobId> last_id_;
  std::atomic<bool> tick_waits_ = false;

  // The strand owns these.
  std::vector<DeviceQueue> queues_;  // One for each backend.
  std::map<JobId, Held> running_;
  std::map<JobId, Held> aside_;  // Jobs that no device has: those with a checker, and points.
  UpdateQueue updates_;
  std::optional<Clock::time_point> drain_deadline_;
  std::optional<Error> lost_;
  std::set<OwnerId> told_of_slow_doubles_;
  int loans_ = 0;
  std::vector<Step> after_loans_;

  Strand strand_;

  // For work on a model that is too long for the strand. A quick check never waits for a long one.
  std::unique_ptr<FairPool> quick_checkers_;
  std::unique_ptr<FairPool> long_checkers_;
  std::unique_ptr<FairPool> clerks_;

  Ticker ticker_;
};

}  // namespace mcpi
