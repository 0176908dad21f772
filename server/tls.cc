#include "server/tls.h"

#include <openssl/ssl.h>

#include "core/error.h"
#include "proto/endpoint.h"

namespace mcpi::server {
namespace {

// gRPC would report any fault in these files only as a failure to listen.
void check_tls_files(const AccessOptions& files) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_default_passwd_cb(tls.get(), [](char*, int, int, void*) { return 0; });  // Never prompt.
  if (SSL_CTX_use_certificate_chain_file(tls.get(), files.tls_cert.c_str()) != 1) {
    refuse("{} is not a PEM certificate", files.tls_cert);
  }
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(tls.get()))) < 0) {
    refuse("the certificate {} has expired", files.tls_cert);
  }
  if (SSL_CTX_use_PrivateKey_file(tls.get(), files.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls.get()) != 1) {
    refuse("{} is not the unencrypted PEM key of {}", files.tls_key, files.tls_cert);
  }
  if (!files.tls_client_ca.empty() && SSL_CTX_load_verify_file(tls.get(), files.tls_client_ca.c_str()) != 1) {
    refuse("{} is not a PEM certificate", files.tls_client_ca);
  }
}

}  // namespace

std::optional<Certificates> read_certificates(const AccessOptions& files) {
  if (files.tls_cert.empty() && files.tls_key.empty() && files.tls_client_ca.empty()) return std::nullopt;
  if (files.tls_cert.empty() || files.tls_key.empty()) refuse("TLS needs both --tls-cert and --tls-key");
  Certificates read{proto::read_file(files.tls_cert), proto::read_file(files.tls_key),
                    files.tls_client_ca.empty() ? "" : proto::read_file(files.tls_client_ca)};
  check_tls_files(files);
  return read;
}

TlsCredentials::TlsCredentials(Certificates first)
    : WrappedCredentials(grpc_ssl_server_credentials_create_with_options(
          grpc_ssl_server_credentials_create_options_using_config_fetcher(
              first.client_authority.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                             : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY,
              fetch, this))),
      unfetched_(std::move(first)) {}

void TlsCredentials::replace(Certificates next) {
  const std::lock_guard lock(mutex_);
  unfetched_ = std::move(next);
}

// gRPC asks when it opens the port, and before each handshake.
grpc_ssl_certificate_config_reload_status TlsCredentials::fetch(void* self,
                                                                grpc_ssl_server_certificate_config** config) {
  auto& credentials = *static_cast<TlsCredentials*>(self);
  const std::lock_guard lock(credentials.mutex_);
  const std::optional<Certificates> next = std::exchange(credentials.unfetched_, std::nullopt);
  if (!next) return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
  const grpc_ssl_pem_key_cert_pair pair{next->key.c_str(), next->chain.c_str()};
  // gRPC aborts without an authority, even where it asks clients for no certificate and so never uses one.
  const std::string& authority = next->client_authority.empty() ? next->chain : next->client_authority;
  *config = grpc_ssl_server_certificate_config_create(authority.c_str(), &pair, 1);
  return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
}

}  // namespace mcpi::server
