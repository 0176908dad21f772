// The service inside the client's own process.
#pragma once

#include <grpcpp/channel.h>

#include <memory>

#include "client/client.h"

namespace mcpi::client {

// The service lives as long as the channel does.
std::shared_ptr<grpc::Channel> start_embedded(const Options& options);

}  // namespace mcpi::client
