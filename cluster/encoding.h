// The engine's types to the wire's and back, without the loss of a bit.
#pragma once

#include <string>

#include "cluster/wire.pb.h"
#include "engine/backend.h"

namespace mcpi::cluster {

wire::Device encode(const Backend& backend);
wire::Error encode(const Error& error);
wire::Problem encode(const Problem& problem);
wire::Slice encode(const Slice& slice);
wire::Tally encode(const Tally& tally);
wire::Usage encode_usage(const Backend& backend);

Device decode(const wire::Device& device);
Error decode(const wire::Error& error);
Slice decode(const wire::Slice& slice);
Tally decode(const wire::Tally& tally);

// Throws Error if a model's program is not a legal one.
Problem decode(const wire::Problem& problem);

template <class Proto>
Proto parse(const std::string& bytes) {
  Proto proto;
  if (!proto.ParseFromString(bytes))
    fail(Error::Kind::kUnavailable, "a message from another rank is damaged");
  return proto;
}

}  // namespace mcpi::cluster
