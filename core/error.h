// The one exception that mcpi throws on purpose.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace mcpi {

// Its message is for the user, and names the cause.
class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    kBadInput,     // The request is wrong, and will be wrong on any server.
    kBadState,     // The state to continue from is damaged, or belongs to another request.
    kNoDevice,     // The kind of device asked for is not there.
    kNoJob,        // The job asked for is not there.
    kFull,         // There is no room now.
    kUnavailable,  // The server is stopping or has lost a device; another may do.
    kCutShort,     // A time limit or a cancel ended the job before it had an answer.
    kFailed,       // Anything else.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

template <class... Args>
[[noreturn]] void fail(Error::Kind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  fail(Error::Kind::kBadInput, format, std::forward<Args>(args)...);
}

// What `work` returns, or else what it throws, for threads that an exception must not leave.
template <class Work>
auto attempt(const Work& work) -> std::variant<decltype(work()), Error> {
  try {
    return work();
  } catch (const Error& error) {
    return error;
  } catch (const std::exception& error) {
    return Error(Error::Kind::kFailed, error.what());
  }
}

}  // namespace mcpi
