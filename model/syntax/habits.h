// What people bring from Python, R, MATLAB, spreadsheets and typeset formulas, and how a model says the same.
#pragma once

#include <optional>
#include <string_view>

namespace mcpi::model {

struct Habit {
  std::string_view typed;
  std::string_view meant;
};

// The habit that the text starts with, among signs that the language does not have.
std::optional<Habit> foreign_sign(std::string_view text);

// What to write for another language's name, in any case of letters.
std::optional<std::string_view> foreign_name(std::string_view name);

}  // namespace mcpi::model
