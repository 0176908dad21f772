#include "proto/endpoint.h"

#include <absl/strings/strip.h>
#include <absl/synchronization/mutex.h>
#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>
#include <unistd.h>

#include <charconv>
#include <cstdint>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace mcpi::proto {

Address Address::parse(std::string_view host_and_port) {
  const std::size_t colon = host_and_port.rfind(':');
  const std::string_view digits = host_and_port.substr(colon + 1);
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (colon == std::string_view::npos || colon == 0 || error != std::errc() || end != digits.end()) {
    throw std::invalid_argument(
        fmt::format("{:?} is not an address; write HOST:PORT, such as {}", host_and_port, kDefaultAddress));
  }
  return {std::string(host_and_port.substr(0, colon)), port};
}

bool Address::is_loopback() const {
  in_addr v4{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "localhost" || host == "[::1]";
}

std::optional<std::string> Address::why_unbindable() const {
  const std::string name(absl::StripSuffix(absl::StripPrefix(host, "["), "]"));
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code = getaddrinfo(name.c_str(), std::to_string(port).c_str(), &wanted, &found); code != 0) {
    return gai_strerror(code);
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);

  const int probe = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (probe < 0) return std::generic_category().message(errno);
  const int error = bind(probe, found->ai_addr, found->ai_addrlen) == 0 ? 0 : errno;
  close(probe);
  switch (error) {
    case 0: return std::nullopt;
    case EADDRINUSE: return "the port is taken";
    case EADDRNOTAVAIL: return "the address is not this machine's";
    default: return std::generic_category().message(error);
  }
}

void skip_deadlock_detection() { absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore); }

std::string read_file(const std::string& path, std::size_t most_mebibytes) {
  const std::size_t largest = most_mebibytes << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char block[4096]; file && text.size() <= largest;) {
    file.read(block, sizeof block);
    text.append(block, file.gcount());
  }
  if (text.size() > largest) {
    throw std::invalid_argument(fmt::format("{} is larger than {} MiB", path, most_mebibytes));
  }
  if (!file.eof()) {
    throw std::invalid_argument(
        fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  }
  return text;
}

}  // namespace mcpi::proto
