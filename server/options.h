// How a server is set up. docs/cli.md describes the flags that fill this in.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace mcpi::server {

enum class Devices : std::uint8_t { kAuto, kCpu, kGpu, kOpenCl };

struct AccessOptions {
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string token_file;
  bool allow_unauthenticated = false;
};

// As it stands, this is an embedded server: it opens no port.
struct Options {
  using Seconds = std::chrono::duration<double>;

  std::string listen;
  std::string metrics;
  AccessOptions access;

  Devices devices = Devices::kAuto;
  int threads = 0;  // One for each processor.

  std::string kernel_cache = "off";  // Or "on", or a folder.

  // A cluster's ranks deal out each machine's GPUs. This is number `process` of the `processes` on its own.
  int process = 0;
  int processes = 1;

  int max_jobs = 256;
  std::optional<int> max_jobs_per_token;
  std::optional<std::uint64_t> max_memory;  // In bytes. If unset, the container's or the machine's.
  std::optional<std::uint64_t> max_samples;
  std::optional<Seconds> max_time;
  Seconds drain_time{5};
  Seconds slice_timeout{30};
};

}  // namespace mcpi::server
