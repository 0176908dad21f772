// Ways to damage a saved state and to try it.
#pragma once

#include <string>

#include "engine/state/records.h"
#include "tests/support/jobs.h"

namespace mcpi::test {

inline auto resuming(Request request, const std::string& state) {
  request.state = state;
  return [request] { run_inline(request); };
}

// The state with one word changed and its checksum made right.
inline std::string with_word(const std::string& state, std::size_t index, u64 value) {
  ByteReader in(unseal(state));
  ByteWriter out;
  for (std::size_t i = 0; !in.done(); ++i) {
    const u64 word = in.word();
    out.word(i == index ? value : word);
  }
  return seal(out.bytes());
}

// The index of the first word in one of its records.
inline std::size_t start_of(Tag tag, const std::string& state) {
  ByteReader in(unseal(state));
  in.word();
  std::size_t index = 3;
  while (in.word() != static_cast<u64>(tag)) index += 2 + in.text().size() / sizeof(u64);
  return index;
}

}  // namespace mcpi::test
