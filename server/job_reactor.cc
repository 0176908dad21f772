#include "server/job_reactor.h"

#include "server/handoff.h"
#include "server/translate.h"

namespace mcpi::server {
namespace {

// Only a job that was cancelled ends with one that is not. A pilot's update is worth its state.
bool is_usable(const Estimate& estimate) {
  if (estimate.pilot && estimate.pilot->running) return true;
  return estimate.summary.samples > 0 && !estimate.summary.undefined;
}

}  // namespace

template <class Asked, class Reply>
JobReactor<Asked, Reply>* JobReactor<Asked, Reply>::start(Engine& engine, const Access& access, Call call,
                                                          const Asked& request) {
  const auto reactor = std::make_shared<JobReactor>(engine, std::move(call));
  reactor->call_.note({{"problem", request.has_model() ? "model" : "pi"}});
  if (request.has_model()) reactor->call_.keep_refusal_private();
  std::optional<JobId> job;
  std::optional<grpc::Status> refusal = reactor->call_.attempt(
      access, [&](const Caller& caller) { job = engine.submit(from_proto(request), reactor, caller.owner); });

  // gRPC would keep these megabytes until the call ends, and never reads them again.
  const_cast<Asked&>(request) = Asked();

  // gRPC holds its reactions back until the handler has returned.
  std::unique_lock lock(reactor->mutex_);
  reactor->self_ = reactor;
  reactor->job_ = job;
  if (job) reactor->call_.note({{"job", *job}});
  if (refusal) {
    reactor->status_ = std::move(refusal);
    reactor->write_next(std::move(lock));
  }
  hand_to_grpc(reactor.get());
  return reactor.get();
}

template <class Asked, class Reply>
void JobReactor<Asked, Reply>::on_estimate(const Estimate& estimate) {
  std::optional<Reply> message;
  if constexpr (!kOfRows) {
    if (is_usable(estimate)) message = to_proto(estimate);
  }
  std::unique_lock lock(mutex_);
  if (estimate.stop_reason != StopReason::kNone) status_ = end(estimate);
  if (message) unsent_ = std::move(message);
  write_next(std::move(lock));
}

template <class Asked, class Reply>
grpc::Status JobReactor<Asked, Reply>::end(const Estimate& last) {
  call_.note({{"sampler", std::string(info(last.sampler).name)},
              {"seed", last.seed},
              {"device", last.device},
              {"samples", kOfRows ? rows_sent_ : last.summary.samples},
              {"stop_reason", v1::StopReason_Name(to_proto(last.stop_reason))}});
  if (last.stop_reason == StopReason::kCancelled) return end_cancelled(last);
  if (last.stop_reason == StopReason::kShutdown) return call_.succeed(Outcome::kHandedOver);
  if (kOfRows && last.stop_reason == StopReason::kCap) {
    return call_.fail(
        {Error::Kind::kFull, fmt::format("the server's cap ended the call after {} rows", rows_sent_)});
  }
  return call_.succeed();
}

template <class Asked, class Reply>
grpc::Status JobReactor<Asked, Reply>::end_cancelled(const Estimate& last) {
  if (client_left_) return call_.cancel();
  if (is_usable(last)) return call_.succeed(Outcome::kCancelled);
  const std::string when = kOfRows ? fmt::format("after {} rows", rows_sent_) : "before it had an estimate";
  return call_.fail({Error::Kind::kCutShort, "the job was cancelled on the server " + when});
}

template <class Asked, class Reply>
void JobReactor<Asked, Reply>::on_rows([[maybe_unused]] const Rows& rows) {
  if constexpr (kOfRows) {
    Reply message = to_proto(rows);
    std::unique_lock lock(mutex_);
    rows_sent_ += rows.values.size() / rows.names.size();
    unsent_ = std::move(message);
    write_next(std::move(lock));
  }
}

template <class Asked, class Reply>
void JobReactor<Asked, Reply>::on_error(const Error& error) {
  std::unique_lock lock(mutex_);
  status_ = call_.fail(error);
  write_next(std::move(lock));
}

// A write fails only when the call is dead, and then OnCancel follows.
template <class Asked, class Reply>
void JobReactor<Asked, Reply>::OnWriteDone(bool ok) {
  take_from_grpc(this);
  std::unique_lock lock(mutex_);
  writing_ = false;
  if (kOfRows && ok && job_ && !status_) {
    const JobId job = *job_;
    lock.unlock();
    engine_.ask_for_rows(job);
  } else {
    write_next(std::move(lock));
  }
  hand_to_grpc(this);
}

template <class Asked, class Reply>
void JobReactor<Asked, Reply>::OnCancel() {
  take_from_grpc(this);
  std::unique_lock lock(mutex_);
  client_left_ = true;
  const std::optional<JobId> job = job_;
  lock.unlock();
  if (job) engine_.cancel(*job);
}

template <class Asked, class Reply>
void JobReactor<Asked, Reply>::OnDone() {
  take_from_grpc(this);
  std::shared_ptr<JobReactor> last_owner;
  const std::lock_guard lock(mutex_);
  last_owner = std::move(self_);
  unread_.reset();
  call_.write_log();
}

template <class Asked, class Reply>
void JobReactor<Asked, Reply>::write_next(std::unique_lock<std::mutex> lock) {
  // The job's place has gone, and its last messages stay for as long as the client does not read them.
  if (status_ && !unread_) unread_ = engine_.hold(held_by(sending_) + (unsent_ ? held_by(*unsent_) : 0));
  if (writing_ || (!unsent_ && !status_)) return;
  writing_ = true;
  const std::optional<grpc::Status> status = status_;
  const bool has_message = unsent_.has_value();
  if (unsent_) sending_ = std::move(*unsent_);
  unsent_.reset();
  lock.unlock();
  hand_to_grpc(this);

  if (!status || (has_message && !status->ok())) {
    this->StartWrite(&sending_);
  } else if (has_message) {
    this->StartWriteAndFinish(&sending_, {}, *status);
  } else {
    this->Finish(*status);
  }
}

template class JobReactor<v1::EstimateRequest, v1::EstimateResponse>;
template class JobReactor<v1::SampleRequest, v1::SampleResponse>;

}  // namespace mcpi::server
