// What every call has in common: its token, its status, its count in the metrics and its line in the log.
#pragma once

#include <google/protobuf/message_lite.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/status.h>

#include <chrono>
#include <functional>
#include <vector>

#include "core/error.h"
#include "server/access.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/outcome.h"

namespace mcpi::server {

// Not thread-safe. Exactly one of the functions that give a status must be called, before the call finishes.
class Call {
 public:
  Call(Method method, grpc::CallbackServerContext& context, Metrics& metrics);

  // Runs `begin` if the caller is allowed in. A status comes back only if the call has failed.
  std::optional<grpc::Status> attempt(const Access& access, const std::function<void(const Caller&)>& begin);

  grpc::Status succeed(Outcome outcome = Outcome::kOk);
  grpc::Status fail(const Error& error);
  grpc::Status cancel();

  void note(std::vector<LogField> fields);

  // For a request whose refusal may quote the user's model, which must stay out of the log.
  void keep_refusal_private() { private_refusal_ = true; }

  // Apart from the status, so that a slow log never holds up the engine or the reply.
  void write_log() const;

 private:
  grpc::Status end(Outcome outcome, grpc::Status status);

  Method method_;
  grpc::CallbackServerContext& context_;
  Metrics& metrics_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::optional<Owner> owner_;
  LogLevel level_ = LogLevel::kInfo;
  bool private_refusal_ = false;
  std::vector<LogField> fields_;
};

// The memory that a message takes until the client has read it: itself, and its form on the wire.
inline u64 held_by(const google::protobuf::MessageLite& message) { return 2 * message.ByteSizeLong(); }

}  // namespace mcpi::server
