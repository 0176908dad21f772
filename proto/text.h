// The text forms of the API's values, which the server and the client share. A function that reads one throws
// std::invalid_argument, whose message names the cause.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace google::protobuf {
class Message;
}

namespace mcpi::proto {

// A whole number below 2^64, read exactly: 1000000, 1_000_000, 1e6, 2.5e9 or 2^30.
std::uint64_t parse_count(std::string_view text);

// A number and a unit: us, ms, s, m or min, h, d. A bare number is seconds. It must be above zero, unless
// `zero_allowed`.
std::chrono::duration<double> parse_time(std::string_view text, bool zero_allowed = false);

// A number and a unit: kB, MB, GB, TB, or KiB, MiB, GiB, TiB, whose B may be left out. A bare number is
// bytes. It must be above zero.
std::uint64_t parse_size(std::string_view text);

// One line, with the proto's own field names and with zero values.
std::string to_json(const google::protobuf::Message& message);

}  // namespace mcpi::proto
