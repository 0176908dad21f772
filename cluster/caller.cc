#include "cluster/caller.h"

#include <set>
#include <tuple>

#include "cluster/encoding.h"

namespace mcpi::cluster {
namespace {

auto identity(const Problem& problem) {
  const auto& [sampling, model, replicates, rows, owner] = problem;  // A new field will not compile unseen.
  const auto& [sampler, seed, generating_vector] = sampling;
  return std::tie(model, sampler, seed, generating_vector, replicates, rows, owner);
}

}  // namespace

struct Caller::SharedProblem {
  u64 id;
  Problem problem;
  Message definition;
  std::set<int> holders;
};

std::shared_ptr<Caller::SharedProblem> Caller::share(const Problem& problem, int rank) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<SharedProblem> shared = newest_.lock();
  if (!shared || identity(shared->problem) != identity(problem)) {
    wire::Order order;
    order.mutable_define()->set_id(++last_id_);
    *order.mutable_define()->mutable_problem() = encode(problem);
    const auto drop = [this](const SharedProblem* unused) {
      release(*unused);
      delete unused;
    };
    shared = {new SharedProblem{last_id_, problem, to_message(order)}, drop};
    newest_ = shared;
  }
  if (shared->holders.insert(rank).second) send_(rank, shared->definition);
  return shared;
}

void Caller::release(const SharedProblem& problem) const {
  wire::Order order;
  order.set_release(problem.id);
  const Message message = to_message(order);
  for (const int rank : problem.holders) send_(rank, message);
}

void Caller::call(DeviceAddress to, const SharedProblem& problem, const Slice* slice, OnReply on_reply) {
  wire::Order order;
  wire::Call& call = *order.mutable_call();
  call.set_device(to.device);
  call.set_problem(problem.id);
  if (slice != nullptr) *call.mutable_slice() = encode(*slice);

  std::unique_lock lock(mutex_);
  if (const auto lost = lost_.find(to.rank); lost != lost_.end()) {
    lock.unlock();
    on_reply(lost->second);
    return;
  }
  call.set_id(++last_id_);
  waiting_.emplace(last_id_, Waiting{to, std::move(on_reply)});
  if (slice != nullptr) ++slices_;
  lock.unlock();
  send_(to.rank, to_message(order));
}

void Caller::receive(const wire::Reply& reply) {
  const std::lock_guard replying(replying_);
  std::unique_lock lock(mutex_);
  const auto call = waiting_.extract(reply.call());
  lock.unlock();
  if (call) call.mapped().on_reply(reply);
}

void Caller::lose(int rank, const std::string& cause) {
  wire::Reply reply;
  *reply.mutable_error() = encode(Error(Error::Kind::kUnavailable, cause));
  const std::lock_guard replying(replying_);
  {
    const std::lock_guard lock(mutex_);
    lost_.emplace(rank, reply);
  }
  for (const Waiting& call : take_calls([rank](DeviceAddress to) { return to.rank == rank; })) {
    call.on_reply(reply);
  }
}

void Caller::forget(DeviceAddress device) {
  const std::lock_guard replying(replying_);
  take_calls([device](DeviceAddress to) { return to == device; });
}

u64 Caller::slices() const {
  const std::lock_guard lock(mutex_);
  return slices_;
}

std::vector<Caller::Waiting> Caller::take_calls(const std::function<bool(DeviceAddress)>& wanted) {
  const std::lock_guard lock(mutex_);
  std::vector<Waiting> taken;
  for (auto at = waiting_.begin(); at != waiting_.end();) {
    const auto call = at++;
    if (wanted(call->second.to)) taken.push_back(std::move(waiting_.extract(call).mapped()));
  }
  return taken;
}

}  // namespace mcpi::cluster
