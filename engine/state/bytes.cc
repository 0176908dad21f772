#include "engine/state/bytes.h"

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

#include "core/error.h"

namespace mcpi {

void require_of_state(bool holds, std::string_view otherwise) {
  if (!holds) fail(Error::Kind::kBadState, "the saved state is damaged: {}", otherwise);
}

u64 checksum(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string seal(std::string bytes) {
  ByteWriter last;
  last.word(checksum(bytes));
  bytes += last.bytes();
  return bytes;
}

std::string_view unseal(std::string_view sealed) {
  ByteReader in(sealed);
  const std::string_view bytes = in.take(sealed.size() - std::min(sealed.size(), sizeof(u64)));
  require_of_state(in.word() == checksum(bytes), "its checksum is wrong");
  return bytes;
}

void ByteWriter::word(u64 value) {
  std::array<unsigned char, sizeof value> encoded{};
  boost::endian::store_little_u64(encoded.data(), value);
  bytes_.append(reinterpret_cast<const char*>(encoded.data()), encoded.size());
}

void ByteWriter::text(std::string_view bytes) {
  word(bytes.size());
  append(bytes);
}

u64 ByteReader::word() {
  return boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(take(sizeof(u64)).data()));
}

std::string_view ByteReader::take(u64 size) {
  require_of_state(size <= bytes_.size(), "it is cut short");
  const std::string_view taken = bytes_.substr(0, size);
  bytes_.remove_prefix(size);
  return taken;
}

}  // namespace mcpi
