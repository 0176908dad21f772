#include <google/protobuf/util/json_util.h>

#include <iostream>

#include "bench/measure.h"
#include "bench/suites.h"

namespace mcpi::bench {

void time_calls(const std::string& server) {
  namespace json = google::protobuf::util;
  const client::Client client({.server = server, .retry_time = {}});
  client.describe();  // Connects.
  for (std::string line; std::getline(std::cin, line);) {
    v1::EstimateRequest request;
    if (!json::JsonStringToMessage(line, &request).ok()) throw std::runtime_error("not a request: " + line);
    v1::EstimateResponse reply;
    const double seconds = seconds_for([&] { reply = client.estimate(request); });
    std::string text;
    if (!json::MessageToJsonString(reply, &text).ok()) throw std::runtime_error("cannot print the reply");
    fmt::print("{{\"seconds\": {}, \"reply\": {}}}\n", seconds, text);
    std::fflush(stdout);
  }
}

}  // namespace mcpi::bench
