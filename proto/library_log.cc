#include "proto/library_log.h"

#include <google/protobuf/stubs/common.h>
#include <grpcpp/version_info.h>

// Each library had a log of its own before it took to Abseil's.
#define MCPI_GRPC_HAS_OWN_LOG (GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 65)
#define MCPI_PROTOBUF_HAS_OWN_LOG (GOOGLE_PROTOBUF_VERSION < 4022000)

#if MCPI_GRPC_HAS_OWN_LOG
#include <grpc/support/log.h>
#endif
#if MCPI_PROTOBUF_HAS_OWN_LOG
#include <google/protobuf/stubs/logging.h>
#else
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#endif

namespace mcpi::proto {

void divert_library_log(LibraryLog log) {
  static const LibraryLog kLog = log;
#if MCPI_GRPC_HAS_OWN_LOG
  gpr_set_log_function([](gpr_log_func_args* entry) { kLog("grpc", entry->message); });
#endif
#if MCPI_PROTOBUF_HAS_OWN_LOG
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*, int,
                                     const std::string& message) { kLog("protobuf", message); });
#else
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      if (entry.log_severity() < absl::LogSeverity::kWarning) return;
      const bool of_protobuf = entry.source_filename().find("google/protobuf") != absl::string_view::npos;
      kLog(of_protobuf ? "protobuf" : "grpc", std::string(entry.text_message()));
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new Sink);  // Never freed, as threads may log to the last.
#endif
}

}  // namespace mcpi::proto
