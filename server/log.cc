#include "server/log.h"

#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "proto/library_log.h"
#include "proto/text.h"

namespace mcpi::server {
namespace {

struct Log {
  spdlog::logger logger{"mcpi", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  LogFormat format = LogFormat::kText;
};

Log* the_log = nullptr;  // Never freed: libraries' threads may log while the process exits.

spdlog::level::level_enum to_spdlog(LogLevel level) {
  if (level == LogLevel::kInfo) return spdlog::level::info;
  return level == LogLevel::kWarning ? spdlog::level::warn : spdlog::level::err;
}

std::string as_text(const std::string& value) { return fmt::format("{:?}", value); }
std::string as_text(std::uint64_t value) { return fmt::to_string(value); }
std::string as_text(double value) { return fmt::format("{:.6f}", value); }

std::string as_json(const std::string& value) {
  google::protobuf::Value json;
  json.set_string_value(value);
  return proto::to_json(json);
}
std::string as_json(std::uint64_t value) { return fmt::format("\"{}\"", value); }  // As in the API's JSON.
std::string as_json(double value) { return as_text(value); }

}  // namespace

void start_log(LogFormat format, LogLevel least) {
  the_log = new Log{.format = format};
  the_log->logger.set_level(to_spdlog(least));
  the_log->logger.set_pattern(format == LogFormat::kJson
                                  ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})"
                                  : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                              spdlog::pattern_time_type::utc);

  // These may quote any bytes that a peer sent, which escaping turns into text.
  proto::divert_library_log([](const char* library, const std::string& message) {
    log(LogLevel::kWarning, library, {{"message", as_text(message)}});
  });
}

void log(LogLevel level, std::string_view event, const std::vector<LogField>& fields) {
  if (the_log == nullptr || !the_log->logger.should_log(to_spdlog(level))) return;
  const bool json = the_log->format == LogFormat::kJson;
  std::string line = json ? fmt::format(R"("event":"{}")", event) : std::string(event);
  for (const LogField& field : fields) {
    const auto append = [&](const auto& value) {
      line += json ? fmt::format(R"(,"{}":{})", field.key, as_json(value))
                   : fmt::format(" {}={}", field.key, as_text(value));
    };
    std::visit(append, field.value);
  }
  the_log->logger.log(to_spdlog(level), spdlog::string_view_t(line));
}

}  // namespace mcpi::server
