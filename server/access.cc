#include "server/access.h"

#include <absl/strings/match.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>
#include <openssl/ssl.h>

#include "core/error.h"
#include "proto/endpoint.h"
#include "server/log.h"

namespace mcpi::server {
namespace {

// gRPC would report any fault in these files only as a failure to listen.
void check_tls_files(const AccessOptions& files) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> tls(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_default_passwd_cb(tls.get(), [](char*, int, int, void*) { return 0; });  // Never prompt.
  if (SSL_CTX_use_certificate_chain_file(tls.get(), files.tls_cert.c_str()) != 1) {
    refuse("{} is not a PEM certificate", files.tls_cert);
  }
  if (SSL_CTX_use_PrivateKey_file(tls.get(), files.tls_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(tls.get()) != 1) {
    refuse("{} is not the unencrypted PEM key of {}", files.tls_key, files.tls_cert);
  }
  if (!files.tls_client_ca.empty() && SSL_CTX_load_verify_file(tls.get(), files.tls_client_ca.c_str()) != 1) {
    refuse("{} is not a PEM certificate", files.tls_client_ca);
  }
}

std::shared_ptr<grpc::ServerCredentials> make_credentials(const AccessOptions& files) {
  if (files.tls_cert.empty() && files.tls_key.empty() && files.tls_client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (files.tls_cert.empty() || files.tls_key.empty()) refuse("TLS needs both --tls-cert and --tls-key");

  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({proto::read_file(files.tls_key), proto::read_file(files.tls_cert)});
  if (!files.tls_client_ca.empty()) {
    tls.pem_root_certs = proto::read_file(files.tls_client_ca);
    tls.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  check_tls_files(files);
  return grpc::SslServerCredentials(tls);
}

}  // namespace

Access::Access(const Options& options) : credentials_(make_credentials(options.access)) {
  const AccessOptions& access = options.access;
  if (!access.token_file.empty()) {
    for (const std::string& token : proto::read_tokens(access.token_file)) tokens_.push_back(digest(token));
  }
  if (options.listen.empty() || proto::Address::parse(options.listen).is_loopback()) return;

  if (tokens_.empty() && access.tls_client_ca.empty() && !access.allow_unauthenticated) {
    refuse(
        "anyone who can reach {} could use this server; give --token-file or --tls-client-ca, or else "
        "--allow-unauthenticated",
        options.listen);
  }
  if (!tokens_.empty() && access.tls_cert.empty()) {
    log(LogLevel::kWarning, "plaintext",
        {{"message", "without --tls-cert, tokens cross the network unencrypted"}});
  }
}

bool Access::allows(const grpc::CallbackServerContext& call) const {
  if (tokens_.empty()) return true;
  const auto header = call.client_metadata().find(proto::kAuthorizationKey);
  if (header == call.client_metadata().end()) return false;
  const std::string_view value(header->second.data(), header->second.size());
  const std::string_view scheme = proto::kBearerPrefix;
  if (!absl::StartsWithIgnoreCase(std::string(value), std::string(scheme))) return false;

  // Digests have one length, so the comparison does not give away a token's.
  const Digest offered = digest(value.substr(scheme.size()));
  bool known = false;
  for (const Digest& token : tokens_) known |= CRYPTO_memcmp(token.data(), offered.data(), token.size()) == 0;
  return known;
}

Access::Digest Access::digest(std::string_view text) {
  Digest result{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), result.data());
  return result;
}

}  // namespace mcpi::server
