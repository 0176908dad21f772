// TLS credentials whose certificates can be replaced while the server runs.
#pragma once

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/version_info.h>

#include <mutex>
#include <optional>
#include <string>

#include "server/options.h"

#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif

namespace mcpi::server {

// Each is PEM text.
struct Certificates {
  std::string chain;
  std::string key;
  std::string client_authority;  // Empty if clients need no certificate.
};

// Nothing if the options ask for no TLS. Refuses files that are missing, damaged or do not belong together.
std::optional<Certificates> read_certificates(const AccessOptions& files);

// C++ credentials that own C ones, as gRPC's own do from 1.64.
#if GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 64
class WrappedCredentials : public grpc::ServerCredentials {
 public:
  explicit WrappedCredentials(grpc_server_credentials* credentials) : credentials_(credentials) {}
  ~WrappedCredentials() override { grpc_server_credentials_release(credentials_); }

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    return grpc_server_add_http2_port(server, address.c_str(), credentials_);
  }

  grpc_server_credentials* credentials_;
};
#else
using WrappedCredentials = grpc::ServerCredentials;
#endif

// gRPC's C++ credentials are either fixed or poll their files, so these wrap its C ones. Thread-safe.
class TlsCredentials final : public WrappedCredentials {
 public:
  explicit TlsCredentials(Certificates first);

  // For the connections that are made from now on.
  void replace(Certificates next);

 private:
  // Access checks tokens itself.
  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}

  static grpc_ssl_certificate_config_reload_status fetch(void* self,
                                                         grpc_ssl_server_certificate_config** config);

  std::mutex mutex_;
  std::optional<Certificates> unfetched_;
};

}  // namespace mcpi::server
