// TLS credentials whose certificates can be replaced while the server runs.
#pragma once

#include <grpc/grpc_security.h>
#include <grpcpp/security/server_credentials.h>

#include <mutex>
#include <optional>
#include <string>

#include "server/options.h"

namespace mcpi::server {

// Each is PEM text.
struct Certificates {
  std::string chain;
  std::string key;
  std::string client_authority;  // Empty if clients need no certificate.
};

// Nothing if the options ask for no TLS. Refuses files that are missing, damaged or do not belong together.
std::optional<Certificates> read_certificates(const AccessOptions& files);

// gRPC's C++ credentials are either fixed or poll their files, so these wrap its C ones. Thread-safe.
class TlsCredentials final : public grpc::ServerCredentials {
 public:
  explicit TlsCredentials(Certificates first);
  ~TlsCredentials() override;

  // For the connections that are made from now on.
  void replace(Certificates next);

 private:
  // Access checks tokens itself.
  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>& /*processor*/) override {}
  int AddPortToServer(const std::string& address, grpc_server* server) override;

  static grpc_ssl_certificate_config_reload_status fetch(void* self,
                                                         grpc_ssl_server_certificate_config** config);

  grpc_server_credentials* credentials_;
  std::mutex mutex_;
  std::optional<Certificates> unfetched_;
};

}  // namespace mcpi::server
