// A real mcpi-server on free loopback ports, for the length of a benchmark.
#pragma once

#include <sys/types.h>

#include <string>
#include <thread>
#include <vector>

#include "client/client.h"

namespace mcpi::bench {

struct Launch {
  std::string program = "mcpi-server";  // It lies beside this one.
  std::vector<std::string> launcher;    // A command to start it with, such as mpirun.
};

std::string path_of(const Launch& launch);

class ServerProcess {
 public:
  // Starts it, and waits until it is ready.
  explicit ServerProcess(std::vector<std::string> flags = {}, const Launch& launch = {});
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess() { stop(); }

  // Gives what it logged after it was ready.
  const std::string& stop();

  client::Client connect(std::string token = {}) const {
    return client::Client({.server = address_, .token = std::move(token)});
  }

  double resident_bytes() const { return status_bytes("VmRSS:"); }
  double peak_bytes() const { return status_bytes("VmHWM:"); }
  double cpu_seconds() const;

 private:
  double status_bytes(std::string_view key) const;

  pid_t pid_ = 0;
  pid_t serving_pid_ = 0;  // Under a launcher, that of rank 0.
  std::string address_;
  std::string log_;
  std::jthread log_reader_;
};

}  // namespace mcpi::bench
