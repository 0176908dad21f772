// Who may use the page: the person who started it, from the page itself. The checks throw Refusal.
#pragma once

#include <atomic>
#include <string>

#include "client/ui/http.h"

namespace mcpi::ui {

// Thread-safe.
class Access {
 public:
  explicit Access(int port);

  // The token is in the fragment, which a browser never sends on.
  std::string address() const;

  // Other users can read a browser's command line, so this has a ticket in place of the token.
  std::string one_time_address() const;

  // Turns away another site's page, even one whose name has been pointed at this host.
  void check_source(const Exchange& request) const;

  void check_token(const Exchange& request) const;

  // The token, to the first request that bears the ticket.
  const std::string& redeem_ticket(const Exchange& request);

 private:
  int port_;
  std::string token_;
  std::string ticket_;
  std::atomic<bool> redeemed_ = false;
};

}  // namespace mcpi::ui
