#include "client/failure.h"

#include <absl/strings/match.h>
#include <fmt/format.h>

#include "client/older_server.h"
#include "proto/endpoint.h"

namespace mcpi::client {
namespace {

// A connection that breaks shows as any of these, by how and when it broke.
bool is_broken(const grpc::Status& status) {
  switch (status.error_code()) {
    case grpc::StatusCode::UNAVAILABLE:
    case grpc::StatusCode::CANCELLED:
    case grpc::StatusCode::DEADLINE_EXCEEDED:
    case grpc::StatusCode::UNKNOWN: return true;
    // A proxy that loses its backend resets the stream. A server's own failures have this code too.
    case grpc::StatusCode::INTERNAL: return absl::StrContains(status.error_message(), "RST_STREAM");
    default: return false;
  }
}

// Only their words tell a server's own UNAVAILABLE from gRPC's or a proxy's.
bool is_stopping(const std::string& message) {
  return message == "the server is shutting down" ||
         (message.starts_with("device ") && absl::StrContains(message, " is lost: "));
}

// What to try after a failure to connect, if its cause points at TLS.
std::string_view tls_advice(const std::string& message, const std::string& cause, const Options& options) {
  if (absl::StrContains(message, "certificate verify failed")) {  // Recent releases go on to say how.
    return "; give --tls-ca the authority that signed its certificate";
  }
  if (absl::StrContains(cause, "wrong version number")) {
    return "; it does not use TLS, so try without --tls, --tls-ca and --client-cert";
  }
  // A server that dislikes a handshake hangs up without a word.
  if (cause != "Socket closed" && cause != "Connection reset by peer" && cause != "Broken pipe") return "";
  if (!options.client_cert.empty()) return "; it may not trust the authority that signed --client-cert";
  if (options.tls || !options.tls_ca.empty()) {
    return "; if it wants a client certificate, try --client-cert and --client-key";
  }
  return "; if it uses TLS, try --tls or --tls-ca";
}

// gRPC's account of a failed connection ends with the part that helps.
std::string explain_break(const std::string& message, const Options& options) {
  if (message.starts_with("empty address list")) {  // All that it says of credentials that it could not load.
    return "the TLS files can't be used; --tls-ca must be a certificate, and --client-key the key of "
           "--client-cert";
  }
  const std::size_t colon = message.rfind(": ");
  if (!message.starts_with("failed to connect") || colon == std::string::npos) return message;
  const std::string cause = message.substr(colon + 2);
  return fmt::format("{}{}", cause, tls_advice(message, cause, options));
}

}  // namespace

void throw_failure(const grpc::Status& status, const grpc::ClientContext& call,
                   const google::protobuf::Message* request, const Options& options) {
  using enum Error::Kind;
  const std::string message = status.error_message();
  const bool embedded = options.server.empty();
  const std::string server = embedded ? "the embedded server" : "the server at " + options.server;

  if (is_broken(status)) {
    const std::string text = fmt::format("{} is unavailable: {}", server, explain_break(message, options));
    if (is_stopping(message)) throw ServerStopping(text);
    throw Error(kUnavailable, text);
  }
  if (const auto lack = explain_older_server(status, request); lack && !embedded) {
    throw ServerTooOld(fmt::format("{} than the one at {}", *lack, options.server));
  }
  switch (status.error_code()) {
    case grpc::StatusCode::INVALID_ARGUMENT:
      throw Error(call.GetServerTrailingMetadata().contains(proto::kBadFieldKey) ? kBadState : kBadInput,
                  message);
    case grpc::StatusCode::NOT_FOUND: throw Error(kBadInput, message);
    case grpc::StatusCode::ABORTED: throw Error(kFailed, message);
    case grpc::StatusCode::FAILED_PRECONDITION: throw Error(kNoDevice, message);
    case grpc::StatusCode::RESOURCE_EXHAUSTED: throw Error(kFull, message);
    case grpc::StatusCode::UNAUTHENTICATED:
      throw Error(kUnauthenticated, fmt::format("{} refused the call: {}", server, message));
    default:
      throw Error(kFailed, fmt::format("{} failed with gRPC status {}: {}", server,
                                       static_cast<int>(status.error_code()), message));
  }
}

}  // namespace mcpi::client
