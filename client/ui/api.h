// The answer to each of the page's requests. messages.proto has their forms.
#pragma once

#include <map>
#include <mutex>
#include <stop_token>
#include <string>

#include "client/client.h"
#include "client/ui/access.h"
#include "client/ui/http.h"
#include "client/ui/messages.pb.h"

namespace mcpi::ui {

// Thread-safe.
class Api {
 public:
  // Finds the server or starts the embedded one, and throws client::Error if it does not answer.
  Api(Access& access, const client::Options& options, v1::DeviceKind device);

  void handle(Exchange& exchange);

 private:
  void route(Exchange& exchange);
  void run(Exchange& exchange);
  void stop(const std::string& id);

  Access& access_;
  client::Client client_;
  client::Options options_;  // With the server that was found, or none if it is embedded.
  v1::DeviceKind device_;
  page::About about_;

  std::mutex mutex_;
  std::map<std::string, std::stop_source> running_;  // By the forms' ids.
};

}  // namespace mcpi::ui
