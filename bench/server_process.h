// A real mcpi-server on free loopback ports, for the length of a benchmark.
#pragma once

#include <sys/types.h>

#include <string>
#include <thread>
#include <vector>

#include "client/client.h"

namespace mcpi::bench {

class ServerProcess {
 public:
  // Starts the mcpi-server that lies beside this program, and waits until it is ready.
  explicit ServerProcess(std::vector<std::string> flags = {});
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  client::Client connect() const { return client::Client({.server = address_}); }

  double resident_bytes() const { return status_bytes("VmRSS:"); }
  double peak_bytes() const { return status_bytes("VmHWM:"); }
  double cpu_seconds() const;

 private:
  double status_bytes(std::string_view key) const;

  pid_t pid_ = 0;
  std::string address_;
  std::jthread log_reader_;
};

}  // namespace mcpi::bench
