// Who may call, and who is calling: TLS, client certificates and bearer tokens.
#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_context.h>

#include <array>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "engine/schedule/owner.h"
#include "server/options.h"
#include "server/tls.h"

namespace mcpi::server {

struct Caller {
  Owner owner;
  bool is_operator = false;

  // Whose jobs it may see and cancel, unless that is everyone's.
  std::optional<OwnerId> reach() const { return is_operator ? std::nullopt : std::optional(owner.id); }
};

// Thread-safe.
class Access {
 public:
  // Reads the files. Refuses a set-up that is incomplete, or that is open to the network without saying so.
  explicit Access(const Options& options);

  // Reads the files again. If any is bad it throws, and changes nothing.
  void reload();

  std::shared_ptr<grpc::ServerCredentials> credentials() const;

  // Nothing if the call needs a valid token and has none. Its timing does not depend on the tokens' contents.
  std::optional<Caller> identify(const grpc::CallbackServerContext& call) const;

  std::vector<std::string> names() const;

 private:
  using Digest = std::array<unsigned char, 32>;

  struct Known {
    Digest token;
    Caller caller;
  };

  static Digest digest(std::string_view text);
  static OwnerId owner_id(std::string_view text);
  std::vector<Known> read_tokens() const;

  const AccessOptions files_;
  std::shared_ptr<TlsCredentials> tls_;
  mutable std::shared_mutex mutex_;
  std::vector<Known> known_;
};

}  // namespace mcpi::server
