// What both ends of a connection agree on: addresses, metadata and the files that hold credentials. Functions
// throw std::invalid_argument, whose message names the cause.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace mcpi::proto {

inline constexpr const char* kDefaultAddress = "127.0.0.1:31415";
inline constexpr const char* kBadFieldKey = "mcpi-bad-field";
inline constexpr const char* kAuthorizationKey = "authorization";
inline constexpr std::string_view kBearerPrefix = "Bearer ";

// Ten thousand results and their state pass gRPC's default of 4 MiB.
inline constexpr int kLargestReplyBytes = 64 << 20;

struct Address {
  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;

  static Address parse(std::string_view host_and_port);

  bool is_loopback() const;

  // Why no socket can listen here, or nothing if one can. Neither gRPC nor civetweb tells.
  std::optional<std::string> why_unbindable() const;

  std::string text() const { return host + ":" + std::to_string(port); }
};

// Debian builds Abseil with its deadlock detector on, which puts one global lock under all of gRPC's.
void skip_deadlock_detection();

std::string read_file(const std::string& path, std::size_t most_mebibytes = 16);

}  // namespace mcpi::proto
