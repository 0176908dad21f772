// The token file, which the server and the client both read. docs/sharing.md gives its form.
#pragma once

#include <string>
#include <vector>

namespace mcpi::proto {

struct Token {
  std::string secret;
  std::string name;  // It may be empty.
  bool is_operator = false;
};

// There is at least one. Throws std::invalid_argument, whose message gives the line but quotes none of it.
std::vector<Token> read_token_file(const std::string& path);

}  // namespace mcpi::proto
