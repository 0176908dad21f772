// Reads the refusals of a server that is older than this client.
#pragma once

#include <google/protobuf/message.h>
#include <grpcpp/support/status.h>

#include <optional>
#include <string>

namespace mcpi::client {

// If `status` refuses something that the server does not know: a clause that names it and says that it needs
// a newer server. `request` is what was sent, or null.
std::optional<std::string> explain_older_server(const grpc::Status& status,
                                                const google::protobuf::Message* request);

}  // namespace mcpi::client
