#include "server/estimate_reactor.h"

#include "server/handoff.h"
#include "server/translate.h"

namespace mcpi::server {

EstimateReactor* EstimateReactor::start(Engine& engine, const Access& access, Call call,
                                        const v1::EstimateRequest& request) {
  const auto reactor = std::make_shared<EstimateReactor>(engine, std::move(call));
  reactor->call_.note({{"problem", request.has_model() ? "model" : "pi"}});
  if (request.has_model()) reactor->call_.keep_refusal_private();
  std::optional<JobId> job;
  std::optional<grpc::Status> refusal =
      reactor->call_.attempt(access, [&] { job = engine.submit(from_proto(request), reactor); });

  // gRPC holds its reactions back until the handler has returned.
  std::unique_lock lock(reactor->mutex_);
  reactor->self_ = reactor;
  reactor->job_ = job;
  if (refusal) {
    reactor->status_ = std::move(refusal);
    reactor->write_next(std::move(lock));
  }
  hand_to_grpc(reactor.get());
  return reactor.get();
}

void EstimateReactor::on_estimate(const Estimate& estimate) {
  v1::EstimateResponse message = to_proto(estimate);
  std::unique_lock lock(mutex_);
  if (estimate.stop_reason != StopReason::kNone) {
    call_.note({{"sampler", message.sampler()},
                {"seed", message.seed()},
                {"device", message.device()},
                {"samples", message.samples()},
                {"stop_reason", v1::StopReason_Name(message.stop_reason())}});
  }
  switch (estimate.stop_reason) {
    case StopReason::kNone: break;
    case StopReason::kCancelled: status_ = call_.cancel(); break;
    case StopReason::kShutdown: status_ = call_.succeed(Outcome::kHandedOver); break;
    default: status_ = call_.succeed();
  }
  if (estimate.stop_reason != StopReason::kCancelled) unsent_ = std::move(message);
  write_next(std::move(lock));
}

void EstimateReactor::on_error(const Error& error) {
  std::unique_lock lock(mutex_);
  status_ = call_.fail(error);
  write_next(std::move(lock));
}

// A write fails only when the call is dead, and then OnCancel follows.
void EstimateReactor::OnWriteDone(bool /*ok*/) {
  take_from_grpc(this);
  std::unique_lock lock(mutex_);
  writing_ = false;
  write_next(std::move(lock));
}

void EstimateReactor::OnCancel() {
  take_from_grpc(this);
  std::unique_lock lock(mutex_);
  const std::optional<JobId> job = job_;
  lock.unlock();
  if (job) engine_.cancel(*job);
}

void EstimateReactor::OnDone() {
  take_from_grpc(this);
  std::shared_ptr<EstimateReactor> last_owner;
  const std::lock_guard lock(mutex_);
  last_owner = std::move(self_);
  call_.write_log();
}

void EstimateReactor::write_next(std::unique_lock<std::mutex> lock) {
  if (writing_ || (!unsent_ && !status_)) return;
  writing_ = true;
  const std::optional<grpc::Status> status = status_;
  const bool has_message = unsent_.has_value();
  if (unsent_) sending_ = std::move(*unsent_);
  unsent_.reset();
  lock.unlock();
  hand_to_grpc(this);

  if (!status || (has_message && !status->ok())) {
    StartWrite(&sending_);
  } else if (has_message) {
    StartWriteAndFinish(&sending_, {}, *status);
  } else {
    Finish(*status);
  }
}

}  // namespace mcpi::server
