#include "client/ui/access.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include "proto/endpoint.h"

namespace mcpi::ui {
namespace {

constexpr const char* kOpenTheAddress = "open the whole address that mcpi-client ui printed";

std::string new_secret() {
  constexpr int kBytes = 16;
  std::string bytes(kBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), kBytes) != 1) {
    throw std::runtime_error("the system gave no random bytes for a token");
  }
  return absl::BytesToHexString(bytes);
}

bool bears(const Exchange& request, const std::string& secret) {
  const std::string given = request.header("Authorization");
  const std::string wanted = std::string(proto::kBearerPrefix) + secret;
  return given.size() == wanted.size() && CRYPTO_memcmp(given.data(), wanted.data(), wanted.size()) == 0;
}

}  // namespace

Access::Access(int port) : port_(port), token_(new_secret()), ticket_(new_secret()) {}

std::string Access::address() const { return fmt::format("http://127.0.0.1:{}/#token={}", port_, token_); }

std::string Access::one_time_address() const {
  return fmt::format("http://127.0.0.1:{}/#ticket={}", port_, ticket_);
}

void Access::check_source(const Exchange& request) const {
  const std::string host = request.header("Host");
  const std::string port = port_ == 80 ? "" : fmt::format(":{}", port_);
  if (host != "127.0.0.1" + port && host != "localhost" + port) {
    throw Refusal(403, fmt::format("this page is served only as 127.0.0.1{}", port));
  }
  const std::string origin = request.header("Origin");
  if (!origin.empty() && origin != "http://" + host) throw Refusal(403, "another site may not use this page");
}

void Access::check_token(const Exchange& request) const {
  if (!bears(request, token_)) {
    throw Refusal(401, fmt::format("this tab's token is missing or out of date; {}", kOpenTheAddress));
  }
}

const std::string& Access::redeem_ticket(const Exchange& request) {
  if (!bears(request, ticket_) || redeemed_.exchange(true)) {
    throw Refusal(401, fmt::format("this link works only once; {}", kOpenTheAddress));
  }
  return token_;
}

}  // namespace mcpi::ui
