#include "server/call.h"

#include "proto/endpoint.h"
#include "server/handoff.h"

namespace mcpi::server {
namespace {

std::pair<Outcome, grpc::StatusCode> translate(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::kBadInput:
    case Error::Kind::kBadState: return {Outcome::kInvalid, grpc::StatusCode::INVALID_ARGUMENT};
    case Error::Kind::kNoDevice: return {Outcome::kNoDevice, grpc::StatusCode::FAILED_PRECONDITION};
    case Error::Kind::kNoJob: return {Outcome::kInvalid, grpc::StatusCode::NOT_FOUND};
    case Error::Kind::kFull: return {Outcome::kFull, grpc::StatusCode::RESOURCE_EXHAUSTED};
    case Error::Kind::kUnavailable: return {Outcome::kUnavailable, grpc::StatusCode::UNAVAILABLE};
    // Clients would take DEADLINE_EXCEEDED or CANCELLED for a broken connection, and try again.
    case Error::Kind::kCutShort: return {Outcome::kCutShort, grpc::StatusCode::ABORTED};
    case Error::Kind::kFailed: return {Outcome::kFailed, grpc::StatusCode::INTERNAL};
  }
  __builtin_unreachable();
}

}  // namespace

Call::Call(Method method, grpc::CallbackServerContext& context, Metrics& metrics)
    : method_(method), context_(context), metrics_(metrics), fields_{{"peer", context.peer()}} {}

std::optional<grpc::Status> Call::attempt(const Access& access,
                                          const std::function<void(const Caller&)>& begin) {
  const std::optional<Caller> caller = access.identify(context_);
  if (!caller) {
    return end(Outcome::kUnauthenticated,
               {grpc::StatusCode::UNAUTHENTICATED, "a valid bearer token is needed"});
  }
  owner_ = caller->owner;
  if (!owner_->name.empty()) note({{"owner", owner_->name}});

  // An exception that left a handler would reach the client as an empty UNIMPLEMENTED.
  try {
    begin(*caller);
    return std::nullopt;
  } catch (const Error& error) {
    return fail(error);
  } catch (const std::exception& error) {
    return fail({Error::Kind::kFailed, error.what()});
  }
}

grpc::Status Call::succeed(Outcome outcome) { return end(outcome, grpc::Status::OK); }

grpc::Status Call::fail(const Error& error) {
  if (error.kind() == Error::Kind::kBadState) context_.AddTrailingMetadata(proto::kBadFieldKey, "state");
  const auto [outcome, code] = translate(error.kind());
  return end(outcome, {code, error.what()});
}

grpc::Status Call::cancel() {
  // The client's clock runs the deadline too, and its cancel may come a moment before ours is due.
  const bool late = std::chrono::system_clock::now() + std::chrono::milliseconds(20) >= context_.deadline();
  return end(late ? Outcome::kDeadlineExceeded : Outcome::kCancelled, grpc::Status::CANCELLED);
}

void Call::note(std::vector<LogField> fields) { std::ranges::move(fields, std::back_inserter(fields_)); }

grpc::Status Call::end(Outcome outcome, grpc::Status status) {
  const Seconds duration = std::chrono::steady_clock::now() - started_;
  metrics_.count_call(method_, outcome, duration);
  if (owner_) metrics_.owners().count_call(*owner_, outcome);
  note({{"seconds", duration.count()}, {"outcome", std::string(name(outcome))}});
  const bool is_private = private_refusal_ && outcome == Outcome::kInvalid;
  if (!status.error_message().empty() && !is_private) note({{"error", status.error_message()}});
  if (outcome == Outcome::kFailed) level_ = LogLevel::kError;
  return status;
}

void Call::write_log() const {
  log(level_, name(method_), fields_);
  hand_to_grpc(&metrics_);
}

}  // namespace mcpi::server
