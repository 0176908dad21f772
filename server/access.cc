#include "server/access.h"

#include <absl/strings/match.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <cstring>
#include <map>

#include "core/error.h"
#include "proto/endpoint.h"
#include "proto/tokens.h"
#include "server/log.h"

namespace mcpi::server {

Access::Access(const Options& options) : files_(options.access) {
  if (auto certificates = read_certificates(files_))
    tls_ = std::make_shared<TlsCredentials>(std::move(*certificates));
  known_ = read_tokens();
  if (options.listen.empty() || proto::Address::parse(options.listen).is_loopback()) return;

  if (known_.empty() && files_.tls_client_ca.empty() && !files_.allow_unauthenticated) {
    refuse(
        "anyone who can reach {} could use this server; give --token-file or --tls-client-ca, or else "
        "--allow-unauthenticated",
        options.listen);
  }
  if (!known_.empty() && !tls_) {
    log(LogLevel::kWarning, "plaintext",
        {{"message", "without --tls-cert, tokens cross the network unencrypted"}});
  }
}

void Access::reload() {
  std::optional<Certificates> certificates = read_certificates(files_);
  std::vector<Known> known = read_tokens();
  if (certificates) tls_->replace(std::move(*certificates));
  const std::lock_guard lock(mutex_);
  known_ = std::move(known);
}

// Tokens with one name have one owner, so a token can be replaced while its jobs run.
std::vector<Access::Known> Access::read_tokens() const {
  if (files_.token_file.empty()) return {};
  std::vector<Known> known;
  std::map<std::string, proto::Token> first_lines;
  for (const proto::Token& token : proto::read_token_file(files_.token_file)) {
    const proto::Token& first = first_lines.emplace(token.secret, token).first->second;
    if (first.name != token.name || first.is_operator != token.is_operator) {
      refuse("{} has a token twice, with different words after it", files_.token_file);
    }
    const OwnerId id = owner_id(token.name.empty() ? token.secret : "name " + token.name);
    known.push_back({digest(token.secret), {{id, token.name}, token.is_operator}});
  }
  return known;
}

std::shared_ptr<grpc::ServerCredentials> Access::credentials() const {
  return tls_ ? tls_ : grpc::InsecureServerCredentials();
}

std::optional<Caller> Access::identify(const grpc::CallbackServerContext& call) const {
  if (files_.token_file.empty()) {
    if (files_.tls_client_ca.empty()) return Caller{};
    const auto certificate = call.auth_context()->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME);
    if (certificate.empty()) return std::nullopt;
    return Caller{{owner_id({certificate.front().data(), certificate.front().size()})}};
  }

  const auto header = call.client_metadata().find(proto::kAuthorizationKey);
  if (header == call.client_metadata().end()) return std::nullopt;
  const std::string_view value(header->second.data(), header->second.size());
  const std::string_view scheme = proto::kBearerPrefix;
  if (!absl::StartsWithIgnoreCase(std::string(value), std::string(scheme))) return std::nullopt;

  // Digests have one length, so the comparison does not give away a token's.
  const Digest offered = digest(value.substr(scheme.size()));
  std::optional<Caller> caller;
  const std::shared_lock lock(mutex_);
  for (const Known& known : known_) {
    if (CRYPTO_memcmp(known.token.data(), offered.data(), offered.size()) == 0) caller = known.caller;
  }
  return caller;
}

std::vector<std::string> Access::names() const {
  std::vector<std::string> names;
  const std::shared_lock lock(mutex_);
  names.reserve(known_.size());
  for (const Known& known : known_) names.push_back(known.caller.owner.name);
  return names;
}

Access::Digest Access::digest(std::string_view text) {
  Digest result{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), result.data());
  return result;
}

OwnerId Access::owner_id(std::string_view text) {
  OwnerId id = 0;
  std::memcpy(&id, digest(text).data(), sizeof id);
  return id;
}

}  // namespace mcpi::server
