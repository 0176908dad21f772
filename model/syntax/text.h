// What the user wrote, and messages that point into it.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mcpi::model {

// The command line's variables and the model's text, end to end, so that one offset names a place in any.
class Text {
 public:
  struct Part {
    int begin = 0;
    int end = 0;
  };

  Text() = default;
  Text(const std::vector<std::string>& variables, std::string_view model);

  std::string_view all() const { return all_; }
  const std::vector<Part>& parts() const { return parts_; }  // The model's text is the last.

  // Such as "line 2, column 7".
  std::string place(int where) const;

  // Throws the place, the message, and the line with a caret under it.
  template <class... Args>
  [[noreturn]] void refuse(int where, fmt::format_string<Args...> format, Args&&... args) const {
    throw_at(where, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  struct Line;

  Line line_at(int where) const;
  [[noreturn]] void throw_at(int where, const std::string& message) const;

  std::string all_;
  std::vector<Part> parts_;
};

// The bytes of the text's first character: one byte if that is not valid UTF-8.
std::string_view first_character(std::string_view text);

// Any bytes as short, valid UTF-8 without control characters.
std::string printable(std::string_view text);

// "; did you mean 'sqrt'?" if one of the names is close, and otherwise nothing.
std::string suggest(std::string_view name, const std::vector<std::string_view>& names);

}  // namespace mcpi::model
