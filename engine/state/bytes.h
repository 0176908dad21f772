// The encoding of a saved state: little-endian 64-bit words, of which the last is a CRC-32 of the rest.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "core/portable.h"

namespace mcpi {

u64 checksum(std::string_view bytes);

class ByteWriter {
 public:
  void word(u64 value);
  void real(double value) { word(std::bit_cast<u64>(value)); }

  std::string_view bytes() const { return bytes_; }
  std::string seal() &&;

 private:
  std::string bytes_;
};

// The checksum catches accidents only: a state is untrusted, and its reader must `require` what it relies on.
// Every failure is an Error of kind kBadState.
class ByteReader {
 public:
  explicit ByteReader(std::string_view sealed);

  u64 word();
  double real() { return std::bit_cast<double>(word()); }
  bool done() const { return bytes_.empty(); }

  static void require(bool holds, std::string_view otherwise);

 private:
  std::string_view bytes_;
};

}  // namespace mcpi
