#include "client/embedded.h"

#include "server/server.h"

namespace mcpi::client {

std::shared_ptr<grpc::Channel> start_embedded(const Options& options) {
  struct Embedded {
    server::Server server;
    std::shared_ptr<grpc::Channel> channel = server.in_process_channel();
  };
  const std::shared_ptr<Embedded> embedded(new Embedded{server::Server({
      .devices = options.cpu_only ? server::Devices::kCpu : server::Devices::kAuto,
      .threads = options.threads,
      .drain_time = {},
  })});
  return {embedded, embedded->channel.get()};
}

}  // namespace mcpi::client
