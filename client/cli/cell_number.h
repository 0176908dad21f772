// The numbers in a spreadsheet's cells.
#pragma once

#include <optional>
#include <string_view>

namespace mcpi::cli {

// A finite number whose decimal mark, if it has one, is `mark`.
std::optional<double> read_number(std::string_view cell, char mark);

// With either mark.
bool is_number(std::string_view cell);

// Whether it is digits and nothing else.
bool is_digits(std::string_view cell);

// Whether it could be a whole number with `mark` between its thousands, as 1,234 could.
bool may_be_grouped(std::string_view cell, char mark);

// Whether it would be a number without its marks and spaces, as 1,234.5 would.
bool is_grouped_number(std::string_view cell);

// Whether it could be one number with spaces between its thousands, as 1 234.5 could.
bool has_spaced_thousands(std::string_view text);

// Whether it is what a spreadsheet shows for a formula that failed, in any language: #N/A, #DIV/0!, #WERT!
bool is_error_code(std::string_view cell);

// Whether it is more likely a value that is missing or mistyped than the name of a column.
bool resembles_value(std::string_view cell);

}  // namespace mcpi::cli
