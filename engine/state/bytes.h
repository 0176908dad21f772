// Numbers as little-endian bytes, eight each, and the checksum that seals a saved state.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "core/portable.h"

namespace mcpi {

// Refuses a saved state as damaged, with an Error of kind kBadState, unless something holds of it.
void require_of_state(bool holds, std::string_view otherwise);

u64 checksum(std::string_view bytes);  // A CRC-32.

// The checksum comes last. It catches accidents only: a state is untrusted, and its reader must require what
// it relies on.
std::string seal(std::string bytes);
std::string_view unseal(std::string_view sealed);

class ByteWriter {
 public:
  void word(u64 value);
  void real(double value) { word(std::bit_cast<u64>(value)); }
  void append(std::string_view bytes) { bytes_ += bytes; }

  // After its length, so that what follows can't pass for a part of it.
  void text(std::string_view bytes);

  void reserve(std::size_t size) { bytes_.reserve(size); }
  const std::string& bytes() const { return bytes_; }
  std::string release() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// It points into the bytes, and refuses to read past them.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  u64 word();
  double real() { return std::bit_cast<double>(word()); }
  std::string_view take(u64 size);
  std::string_view text() { return take(word()); }
  std::string_view rest() { return take(bytes_.size()); }

  bool done() const { return bytes_.empty(); }
  void require_done() const { require_of_state(done(), "it is too long"); }

 private:
  std::string_view bytes_;
};

}  // namespace mcpi
