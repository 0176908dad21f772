// Ways to damage a saved state and to try it.
#pragma once

#include <string>

#include "engine/state/bytes.h"
#include "tests/support/jobs.h"

namespace mcpi::test {

inline auto resuming(Request request, const std::string& state) {
  request.state = state;
  return [request] { run_inline(request); };
}

// The state with one word changed and its checksum made right.
inline std::string with_word(const std::string& state, std::size_t index, u64 value) {
  ByteReader in(state);
  ByteWriter out;
  for (std::size_t i = 0; !in.done(); ++i) {
    const u64 word = in.word();
    out.word(i == index ? value : word);
  }
  return std::move(out).seal();
}

}  // namespace mcpi::test
