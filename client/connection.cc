#include "client/connection.h"

#include <fmt/format.h>
#include <grpcpp/create_channel.h>

#include "client/embedded.h"
#include "client/failure.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "proto/endpoint.h"

namespace mcpi::client {
namespace {

using Kind = Error::Kind;

constexpr std::chrono::milliseconds kConnectTimeout{3000};

std::shared_ptr<grpc::ChannelCredentials> make_credentials(const Options& options) {
  if (options.client_cert.empty() != options.client_key.empty()) {
    throw std::invalid_argument("a client certificate and its key must be given together");
  }
  if (!options.tls && options.tls_ca.empty() && options.client_cert.empty()) {
    return grpc::InsecureChannelCredentials();
  }
  const auto pem = [](const std::string& path) {
    if (path.empty()) return std::string();
    std::string text = proto::read_file(path);
    if (text.find("-----BEGIN ") == std::string::npos)
      throw std::invalid_argument(path + " is not a PEM file");
    return text;
  };
  return grpc::SslCredentials({pem(options.tls_ca), pem(options.client_key), pem(options.client_cert)});
}

}  // namespace

Connection::Connection(Options options) : options_(std::move(options)) {
  proto::skip_deadlock_detection();
  try {
    if (options_.local) {
      options_.server.clear();
    } else {
      credentials_ = make_credentials(options_);
      if (!options_.server.empty()) {
        redial();
        return;
      }
      if (default_server_answers()) return;
      notify(fmt::format("no server answers at {}, so this runs embedded", proto::kDefaultAddress));
    }
  } catch (const std::invalid_argument& error) {
    throw Error(Kind::kBadInput, error.what());
  }
  try {
    channel_ = start_embedded(options_);
  } catch (const std::exception& error) {
    throw Error(Kind::kFailed, error.what());
  }
}

bool Connection::default_server_answers() {
  options_.server = proto::kDefaultAddress;
  redial();
  try {
    serving();
    return true;
  } catch (const Error&) {
    options_.server.clear();
    return false;
  }
}

std::shared_ptr<grpc::Channel> Connection::channel() const {
  const std::lock_guard lock(mutex_);
  return channel_;
}

void Connection::redial() const {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(proto::kLargestReplyBytes);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kConnectTimeout.count());  // Despite its name.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Otherwise even localhost would go through http_proxy.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, proto::Address::parse(options_.server).is_loopback() ? 0 : 1);
  std::shared_ptr<grpc::Channel> fresh = grpc::CreateCustomChannel(options_.server, credentials_, arguments);
  const std::lock_guard lock(mutex_);
  channel_.swap(fresh);
}

std::unique_ptr<grpc::ClientContext> Connection::new_call() const {
  auto call = std::make_unique<grpc::ClientContext>();
  if (!options_.token.empty()) {
    call->AddMetadata(proto::kAuthorizationKey, std::string(proto::kBearerPrefix) + options_.token);
  }
  return call;
}

void Connection::check(const grpc::Status& status, const grpc::ClientContext& call,
                       const google::protobuf::Message* request) const {
  if (status.ok()) return;
  try {
    throw_failure(status, call, request, options_);
  } catch (const Error& error) {
    // The old channel would fail calls unheard until its backoff, of up to two minutes, had passed.
    if (error.kind() == Kind::kUnavailable && !embedded()) redial();
    throw;
  }
}

bool Connection::serving() const {
  grpc::ClientContext call;
  call.set_deadline(std::chrono::system_clock::now() + kConnectTimeout);
  grpc::health::v1::HealthCheckRequest request;
  request.set_service("mcpi.v1.EstimatorService");
  grpc::health::v1::HealthCheckResponse response;
  check(grpc::health::v1::Health::NewStub(channel())->Check(&call, request, &response), call);
  return response.status() == grpc::health::v1::HealthCheckResponse::SERVING;
}

void Connection::notify(const std::string& notice) const {
  if (options_.on_notice) options_.on_notice(notice);
}

}  // namespace mcpi::client
