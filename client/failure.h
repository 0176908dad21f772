// A call's status as an Error, in words that say what to do about it.
#pragma once

#include <grpcpp/client_context.h>

#include "client/client.h"

namespace mcpi::client {

// The server answered that it is going away. Another may soon answer at its address.
class ServerStopping : public Error {
 public:
  explicit ServerStopping(const std::string& message) : Error(Kind::kUnavailable, message) {}
};

// The request uses a call, an option or a sampler that the server does not have.
class ServerTooOld : public Error {
 public:
  explicit ServerTooOld(const std::string& message) : Error(Kind::kBadInput, message) {}
};

// `status` is not OK. With the `request` that was sent, the message can name what an older server lacks.
[[noreturn]] void throw_failure(const grpc::Status& status, const grpc::ClientContext& call,
                                const google::protobuf::Message* request, const Options& options);

}  // namespace mcpi::client
