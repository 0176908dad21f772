#include "tests/model/invariants.h"

#include <boost/locale/utf.hpp>

namespace mcpi::model {

std::string broken_promise(std::string_view message) {
  namespace utf = boost::locale::utf;
  if (message.size() >= 2000) return "a long message";
  for (const char* next = message.begin(); next != message.end();) {
    const utf::code_point code = utf::utf_traits<char>::decode(next, message.end());
    if (code == utf::illegal || code == utf::incomplete) return "invalid UTF-8";
    if ((code < 0x20 && code != '\n') || (code >= 0x7f && code < 0xa0)) return "a control character";
  }
  return "";
}

}  // namespace mcpi::model
