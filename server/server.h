// The whole service: devices, engine, gRPC and metrics. It installs no signal handler, so it can be embedded.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "server/options.h"

namespace grpc {
class Channel;
}

namespace mcpi {
struct Backends;
}

namespace mcpi::server {

// The devices that the options name. Throws Error if they demand a GPU or OpenCL, and there is none.
Backends open_backends(const Options& options);

class Server {
 public:
  using OpenBackends = std::function<Backends(const Options&)>;

  // It is serving when this returns. Throws std::exception, naming the cause, if it cannot start.
  // `on_device_lost` is called at most once, from any thread, and must not block.
  explicit Server(const Options& options, const OpenBackends& open = {},
                  std::function<void()> on_device_lost = {});
  ~Server();

  // Turns unready, gives jobs `Options::drain_time` to finish, hands the rest their state, and closes every
  // connection. It does not wait for a device.
  void shut_down();

  // Reads the tokens and certificates again, and logs how that went. A bad file leaves all as they were.
  void reload();

  // With the ports that were bound, where the options asked for any free one.
  const std::string& address() const;
  const std::string& metrics_address() const;

  std::shared_ptr<grpc::Channel> in_process_channel() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace mcpi::server
