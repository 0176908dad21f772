// Cuts text into tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/syntax/text.h"

namespace mcpi::model {

struct Token {
  enum class Kind : std::uint8_t {
    kNumber,
    kName,
    kSymbol,     // Punctuation or a keyword.
    kSeparator,  // A semicolon, or a line's end outside round and square brackets.
    kEnd,
  };

  Kind kind = Kind::kEnd;
  std::string_view text;  // Points into the Text.
  int where = 0;
  double number = 0;
  bool starts_line = false;
};

// The last token is kEnd, placed just after the last one that can be seen.
std::vector<Token> tokenize(const Text& text, Text::Part part);

}  // namespace mcpi::model
