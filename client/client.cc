#include "client/client.h"

#include "client/connection.h"
#include "client/resumable_job.h"
#include "mcpi/v1/estimator.grpc.pb.h"

namespace mcpi::client {
namespace {

using ServiceStub = v1::EstimatorService::Stub;

template <class Request, class Response>
Response ask(const Connection& connection,
             grpc::Status (ServiceStub::*method)(grpc::ClientContext*, const Request&, Response*),
             const Request& request) {
  const auto call = connection.new_call();
  call->set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(10));
  Response response;
  ServiceStub stub(connection.channel());
  connection.check((stub.*method)(call.get(), request, &response), *call, &request);
  return response;
}

}  // namespace

Client::Client(Options options) : connection_(std::make_unique<Connection>(std::move(options))) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

v1::EstimateResponse Client::estimate(const v1::EstimateRequest& request,
                                      const std::function<void(const v1::EstimateResponse&)>& on_update,
                                      const std::stop_token& stop) const {
  return ResumableJob(*connection_, request, on_update, stop).run();
}

void Client::sample(const v1::SampleRequest& request,
                    const std::function<void(const v1::SampleResponse&)>& on_rows,
                    const std::stop_token& stop) const {
  ServiceStub stub(connection_->channel());
  connection_->read_all(stub, &ServiceStub::PrepareAsyncSample, request, stop, std::cref(on_rows));
}

void Client::points(const v1::PointsRequest& request,
                    const std::function<void(const v1::PointsResponse&)>& on_batch,
                    const std::stop_token& stop) const {
  ServiceStub stub(connection_->channel());
  connection_->read_all(stub, &ServiceStub::PrepareAsyncPoints, request, stop, std::cref(on_batch));
}

v1::DescribeResponse Client::describe() const { return ask(*connection_, &ServiceStub::Describe, {}); }

v1::ListJobsResponse Client::jobs() const { return ask(*connection_, &ServiceStub::ListJobs, {}); }

void Client::cancel(std::uint64_t job) const {
  v1::CancelJobRequest request;
  request.set_id(job);
  ask(*connection_, &ServiceStub::CancelJob, request);
}

bool Client::serving() const { return connection_->serving(); }

const std::string& Client::address() const { return connection_->options().server; }

}  // namespace mcpi::client
