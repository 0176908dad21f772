// The server's log: one line for each event, on stderr.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mcpi::server {

enum class LogFormat : std::uint8_t { kText, kJson };
enum class LogLevel : std::uint8_t { kInfo, kWarning, kError };

struct LogField {
  std::string_view key;
  std::variant<std::string, std::uint64_t, double> value;  // Text is quoted, so it cannot forge a line.
};

// Nothing is logged until this is called. It takes in gRPC's own messages too. Call it before starting
// threads.
void start_log(LogFormat format, LogLevel least);

void log(LogLevel level, std::string_view event, const std::vector<LogField>& fields = {});

}  // namespace mcpi::server
