// Runs jobs on devices.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/backend.h"
#include "engine/estimate.h"
#include "engine/job/job.h"
#include "engine/request.h"
#include "engine/schedule/admission.h"
#include "engine/schedule/device_queue.h"
#include "engine/schedule/strand.h"
#include "engine/schedule/task_queue.h"
#include "engine/schedule/ticker.h"
#include "engine/schedule/update_queue.h"

namespace mcpi {

// Hears of one job: updates, and then exactly one of an estimate with a stop reason or an error. Calls come
// one at a time, from any thread. They must not block, and may call the engine.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_estimate(const Estimate& estimate) = 0;
  virtual void on_error(const Error& error) = 0;

  // A job of rows sends these in place of updates: the first unasked, and each later one after
  // `ask_for_rows`.
  virtual void on_rows(const Rows& /*rows*/) {}
};

struct EngineOptions {
  int max_jobs = 256;
  Caps caps;
  Seconds slice_timeout{30};  // A device that holds a slice this long is taken for lost.

  // These are called as a listener is.
  std::function<void(const Device&, Sampler, u64 samples, Seconds busy)> on_slice;
  std::function<void(const Error&)> on_device_lost;
};

// Thread-safe. Once a device is lost, every job fails as kUnavailable and no more are admitted.
class Engine {
 public:
  Engine(Backends backends, EngineOptions options);
  ~Engine();

  // Throws Error if the job is not admitted, and then never calls the listener. A request with a model is
  // checked after it is admitted, so its mistakes go to the listener.
  JobId submit(const Request& request, std::shared_ptr<Listener> listener);

  // Ends the job with kCancelled, unless it has ended. Its slices in flight run out.
  void cancel(JobId id);

  void ask_for_rows(JobId id);

  // Admits no more, and returns once every job has ended. Those that cannot finish within `grace` end with
  // kShutdown.
  void drain(Seconds grace);

  // For work that runs elsewhere but counts as a job. Throws Error as `submit` does.
  Admission::Place take_place() { return admission_.take_place(); }

  int active_jobs() const { return admission_.taken(); }
  const Backends& backends() const { return backends_; }
  const EngineOptions& options() const { return options_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Running {
    std::unique_ptr<Job> job;  // Null while its model is being checked.
    std::shared_ptr<Listener> listener;
    Device device;          // Stands for all the devices of the job's kind.
    bool may_move = false;  // The request named no kind of device.
    int candidates = 0;     // The devices of its kind that have not turned it down.
    bool prepared = false;
    Clock::time_point started = Clock::now();
    Seconds next_update{};
    bool awaits_update = false;
    bool reader_waits = true;
    Admission::Place place;
    std::atomic<bool> abandoned = false;
  };

  void post_tick();

  // All of the rest run on the strand. These, in engine_setup.cc, bring a job to its first slice.
  void set_aside(JobId id, const std::shared_ptr<Running>& running,
                 std::function<std::unique_ptr<Job>()> check);
  std::shared_ptr<Listener> abandon(JobId id);
  void prepare(JobId id, Running& running);
  void on_prepared(std::size_t device, JobId id, std::variant<std::shared_ptr<Kernel>, Error> outcome);
  void on_turned_down(JobId id, Running& running, const Error& why);

  void start(JobId id, const std::shared_ptr<Running>& running);
  bool has_work(JobId id) const;
  void dispatch(std::size_t device);
  void dispatch_everywhere();
  void on_tally(std::size_t device, const DeviceQueue::Turn& turn, Sampler sampler, const Job::Work& work,
                std::variant<Tally, Error> outcome);
  void deliver(JobId id, const Job::Work& work, Tally tally);
  void tick();
  StopReason stop_reason(const Running& running, Clock::time_point now) const;
  void review(JobId id);
  static void send_rows(Running& running);
  void send_updates(Clock::time_point now);
  void send_update(JobId id, Running& running, Clock::time_point now);
  void finish(JobId id, StopReason reason);
  void fail_job(JobId id, const Error& error);
  void lose_device(std::size_t device, std::string_view cause);
  std::shared_ptr<Running> withdraw(JobId id);
  std::shared_ptr<Running> retire(JobId id);
  std::vector<JobId> running_ids() const;

  Backends backends_;
  const EngineOptions options_;

  Admission admission_;
  std::atomic<JobId> last_id_ = 0;
  std::atomic<bool> tick_waits_ = false;

  // The strand owns these.
  std::vector<DeviceQueue> queues_;  // One for each backend.
  std::map<JobId, std::shared_ptr<Running>> running_;
  std::map<JobId, std::shared_ptr<Running>> aside_;  // Jobs that wait for a checker.
  UpdateQueue updates_;
  std::optional<Clock::time_point> drain_deadline_;
  std::optional<Error> lost_;

  Strand strand_;
  std::unique_ptr<TaskQueue> checkers_;  // For work on a model that is too long for the strand.
  Ticker ticker_;
};

}  // namespace mcpi
