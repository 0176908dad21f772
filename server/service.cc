#include "server/service.h"

#include "server/handoff.h"
#include "server/job_reactor.h"
#include "server/points_reactor.h"
#include "server/translate.h"

namespace mcpi::server {
namespace {

// A call with one reply, which any thread may give. It owns itself until gRPC is done with it.
class UnaryReactor final : public grpc::ServerUnaryReactor {
 public:
  using Held = std::shared_ptr<UnaryReactor>;

  // Unless `begin` throws, it must see that `reply` is called.
  static UnaryReactor* start(const Access& access, Call call,
                             const std::function<void(const Held&, const Caller&)>& begin) {
    const auto reactor = std::make_shared<UnaryReactor>(std::move(call));
    reactor->self_ = reactor;
    const auto refusal =
        reactor->call_.attempt(access, [&](const Caller& caller) { begin(reactor, caller); });
    if (refusal) reactor->finish(*refusal);
    hand_to_grpc(reactor.get());
    return reactor.get();
  }

  explicit UnaryReactor(Call call) : call_(std::move(call)) {}

  void note(std::vector<LogField> fields) { call_.note(std::move(fields)); }
  void reply() { finish(call_.succeed()); }
  void reply(const Error& error) { finish(call_.fail(error)); }

 private:
  void finish(const grpc::Status& status) {
    hand_to_grpc(this);
    Finish(status);
  }

  void OnDone() override {
    take_from_grpc(this);
    call_.write_log();
    const Held last_owner = std::move(self_);
  }

  Held self_;
  Call call_;
};

}  // namespace

grpc::ServerWriteReactor<v1::EstimateResponse>* Service::Estimate(Context* context,
                                                                  const v1::EstimateRequest* request) {
  take_from_grpc(this);
  return EstimateReactor::start(engine_, access_, {Method::kEstimate, *context, metrics_}, *request);
}

grpc::ServerWriteReactor<v1::SampleResponse>* Service::Sample(Context* context,
                                                              const v1::SampleRequest* request) {
  take_from_grpc(this);
  return SampleReactor::start(engine_, access_, {Method::kSample, *context, metrics_}, *request);
}

grpc::ServerWriteReactor<v1::PointsResponse>* Service::Points(Context* context,
                                                              const v1::PointsRequest* request) {
  take_from_grpc(this);
  return PointsReactor::start(engine_, access_, {Method::kPoints, *context, metrics_}, *request);
}

grpc::ServerUnaryReactor* Service::Describe(Context* context, const v1::DescribeRequest* /*request*/,
                                            v1::DescribeResponse* response) {
  take_from_grpc(this);
  const auto begin = [&](const UnaryReactor::Held& reactor, const Caller& /*caller*/) {
    *response = describe(engine_);
    reactor->reply();
  };
  return UnaryReactor::start(access_, {Method::kDescribe, *context, metrics_}, begin);
}

grpc::ServerUnaryReactor* Service::ListJobs(Context* context, const v1::ListJobsRequest* request,
                                            v1::ListJobsResponse* response) {
  take_from_grpc(this);
  const auto begin = [&](const UnaryReactor::Held& reactor, const Caller& caller) {
    refuse_unknown_fields(*request);
    engine_.list(caller.reach(), [reactor, response](const std::vector<JobStatus>& jobs) {
      *response = to_proto(jobs);
      reactor->reply();
    });
  };
  return UnaryReactor::start(access_, {Method::kListJobs, *context, metrics_}, begin);
}

grpc::ServerUnaryReactor* Service::CancelJob(Context* context, const v1::CancelJobRequest* request,
                                             v1::CancelJobResponse* /*response*/) {
  take_from_grpc(this);
  const auto begin = [&](const UnaryReactor::Held& reactor, const Caller& caller) {
    refuse_unknown_fields(*request);
    const JobId id = request->id();
    reactor->note({{"job", id}});
    engine_.cancel(id, caller.reach(), [reactor, id](bool found) {
      // Another's job gets the same answer as one that has ended.
      found
          ? reactor->reply()
          : reactor->reply({Error::Kind::kNoJob, fmt::format("there is no job {} that you may cancel", id)});
    });
  };
  return UnaryReactor::start(access_, {Method::kCancelJob, *context, metrics_}, begin);
}

}  // namespace mcpi::server
