#include "server/points_reactor.h"

#include "server/handoff.h"
#include "server/translate.h"

namespace mcpi::server {

PointsReactor::PointsReactor(Engine& engine, const Access& access, Call call,
                             const v1::PointsRequest& request)
    : call_(std::move(call)), time_cap_(engine.options().caps.time) {
  std::unique_lock lock(mutex_);
  std::optional<grpc::Status> status = call_.attempt(access, [&] {
    const PointsRequest asked = from_proto(request);
    batches_.emplace(asked, engine.options().caps);
    place_ = engine.take_place();
    call_.note({{"sampler", std::string(info(asked.sampler).name)},
                {"seed", batches_->seed()},
                {"samples", asked.samples}});
  });
  if (!status) status = next_batch();
  lock.unlock();
  send(status);
  hand_to_grpc(this);
}

void PointsReactor::OnWriteDone(bool ok) {
  take_from_grpc(this);
  std::unique_lock lock(mutex_);
  const std::optional<grpc::Status> status = ok ? next_batch() : call_.cancel();
  if (status) place_.reset();
  lock.unlock();
  send(status);
}

void PointsReactor::OnDone() {
  take_from_grpc(this);
  {
    const std::lock_guard lock(mutex_);
    call_.write_log();
  }
  delete this;
}

std::optional<grpc::Status> PointsReactor::next_batch() {
  if (!batches_ || batches_->done()) return call_.succeed();
  if (time_cap_ && call_.elapsed() > *time_cap_) {
    return call_.fail(
        {Error::Kind::kFull, fmt::format("this server caps a request at {} s", time_cap_->count())});
  }
  sending_ = to_proto(batches_->next());
  return std::nullopt;
}

void PointsReactor::send(const std::optional<grpc::Status>& status) {
  status ? Finish(*status) : StartWrite(&sending_);
}

}  // namespace mcpi::server
