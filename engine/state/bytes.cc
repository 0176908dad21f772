#include "engine/state/bytes.h"

#include <array>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

#include "core/error.h"

namespace mcpi {

u64 checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

void ByteWriter::word(u64 value) {
  std::array<unsigned char, sizeof value> encoded{};
  boost::endian::store_little_u64(encoded.data(), value);
  bytes_.append(encoded.begin(), encoded.end());
}

std::string ByteWriter::seal() && {
  word(checksum(bytes_));
  return std::move(bytes_);
}

ByteReader::ByteReader(std::string_view sealed) {
  require(sealed.size() >= sizeof(u64), "it is cut short");
  const std::string_view body = sealed.substr(0, sealed.size() - sizeof(u64));
  bytes_ = sealed.substr(body.size());
  require(word() == checksum(body), "its checksum is wrong");
  bytes_ = body;
}

u64 ByteReader::word() {
  require(bytes_.size() >= sizeof(u64), "it is cut short");
  const u64 value = boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(bytes_.data()));
  bytes_.remove_prefix(sizeof(u64));
  return value;
}

void ByteReader::require(bool holds, std::string_view otherwise) {
  if (!holds) fail(Error::Kind::kBadState, "the saved state is damaged: {}", otherwise);
}

}  // namespace mcpi
