// Who may call: TLS, client certificates and bearer tokens.
#pragma once

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_context.h>

#include <array>
#include <memory>
#include <vector>

#include "server/options.h"

namespace mcpi::server {

class Access {
 public:
  // Reads the files. Refuses a set-up that is incomplete, or that is open to the network without saying so.
  explicit Access(const Options& options);

  const std::shared_ptr<grpc::ServerCredentials>& credentials() const { return credentials_; }

  // Whether the call has a valid token, or needs none. Its timing does not depend on the tokens' contents.
  bool allows(const grpc::CallbackServerContext& call) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  static Digest digest(std::string_view text);

  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::vector<Digest> tokens_;
};

}  // namespace mcpi::server
