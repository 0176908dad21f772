#include "server/points_reactor.h"

#include "server/handoff.h"
#include "server/translate.h"

namespace mcpi::server {

PointsReactor* PointsReactor::start(Engine& engine, const Access& access, Call call,
                                    const v1::PointsRequest& request) {
  const auto reactor = std::make_shared<PointsReactor>(engine, std::move(call));
  reactor->self_ = reactor;
  JobId job = 0;
  const std::optional<grpc::Status> refusal = reactor->call_.attempt(access, [&](const Caller& caller) {
    const PointsRequest asked = from_proto(request);
    reactor->samples_ = asked.samples;
    reactor->call_.note({{"sampler", std::string(info(asked.sampler).name)},
                         {"seed", reactor->batches_.emplace(asked, engine.options().caps).seed()},
                         {"samples", asked.samples}});
    job = engine.admit(asked, reactor, caller.owner);
  });

  std::unique_lock lock(reactor->mutex_);
  if (refusal) {
    reactor->status_ = refusal;
  } else {
    reactor->job_ = job;
    reactor->call_.note({{"job", job}});
  }
  reactor->write_next(std::move(lock));
  hand_to_grpc(reactor.get());
  return reactor.get();
}

void PointsReactor::on_estimate(const Estimate& /*estimate*/) {
  std::unique_lock lock(mutex_);
  if (client_left_) {
    status_ = call_.cancel();
  } else if (batches_ && batches_->done()) {
    status_ = call_.succeed();
  } else {
    status_ = call_.fail({Error::Kind::kCutShort, "the job was cancelled on the server"});
  }
  end(std::move(lock));
}

void PointsReactor::on_error(const Error& error) {
  std::unique_lock lock(mutex_);
  status_ = call_.fail(error);
  end(std::move(lock));
}

void PointsReactor::OnWriteDone(bool ok) {
  take_from_grpc(this);
  std::unique_lock lock(mutex_);
  client_left_ = !ok;
  write_next(std::move(lock));
  hand_to_grpc(this);
}

void PointsReactor::OnDone() {
  take_from_grpc(this);
  std::shared_ptr<PointsReactor> last_owner;
  const std::lock_guard lock(mutex_);
  last_owner = std::move(self_);
  unread_.reset();
  call_.write_log();
}

void PointsReactor::write_next(std::unique_lock<std::mutex> lock) {
  if (status_) {
    const grpc::Status status = *status_;
    lock.unlock();
    Finish(status);
  } else if (client_left_ || !batches_ || batches_->done()) {
    writing_ = false;
    const JobId job = job_;
    lock.unlock();
    engine_.cancel(job);
  } else {
    sending_ = to_proto(batches_->next());
    lock.unlock();
    engine_.count_points(job_, sending_.cells_size() / sending_.dimensions(), samples_);
    hand_to_grpc(this);
    StartWrite(&sending_);
  }
}

void PointsReactor::end(std::unique_lock<std::mutex> lock) {
  batches_.reset();
  unread_ = engine_.hold(held_by(sending_));
  if (!writing_) write_next(std::move(lock));
}

}  // namespace mcpi::server
