// What users type and save, as the UTF-8 that the API's strings must be.
#pragma once

#include <string>

namespace mcpi::cli {

// Each byte that is not UTF-8 becomes U+FFFD, which is harmless in a comment and a mistake anywhere else.
std::string as_text(const std::string& bytes);

// With escapes for whatever a terminal would obey.
std::string printable(const std::string& text);

// Without a byte-order mark. Throws std::invalid_argument if the file cannot be read or is not text.
std::string read_text(const std::string& path);

// The same, of a file that has been read already.
std::string text_of_file(const std::string& path, const std::string& bytes);

}  // namespace mcpi::cli
