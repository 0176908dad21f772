#include "client/embedded.h"

#include <cstdlib>

#include "server/server.h"

namespace mcpi::client {

std::shared_ptr<grpc::Channel> start_embedded(const Options& options) {
  struct Embedded {
    server::Server server;
    std::shared_ptr<grpc::Channel> channel = server.in_process_channel();
  };
  // NOLINTNEXTLINE(concurrency-mt-unsafe): mcpi sets no variable.
  const char* const kernel_cache = std::getenv("MCPI_KERNEL_CACHE");
  server::Options settings;
  if (options.opencl_only) settings.devices = server::Devices::kOpenCl;
  if (options.cpu_only) settings.devices = server::Devices::kCpu;
  settings.threads = options.threads;
  settings.kernel_cache = kernel_cache == nullptr ? "on" : kernel_cache;
  settings.drain_time = {};
  const std::shared_ptr<Embedded> embedded(new Embedded{server::Server(settings)});
  return {embedded, embedded->channel.get()};
}

}  // namespace mcpi::client
