// What travels between ranks.
#pragma once

#include <memory>
#include <string>

namespace mcpi::cluster {

// Shared, so that a model's data is held once however many ranks it goes to.
using Message = std::shared_ptr<const std::string>;

template <class Proto>
Message to_message(const Proto& proto) {
  return std::make_shared<const std::string>(proto.SerializeAsString());
}

}  // namespace mcpi::cluster
