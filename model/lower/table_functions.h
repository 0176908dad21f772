// The built-in functions that take whole tables.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/lower/array.h"

namespace mcpi::model {

struct TableCall {
  Builder& builder;
  std::span<const Term> arguments;
  bool conditional = false;  // As for a Call.

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the function's `takes` has been checked.
  const Array& operator[](std::size_t i) const { return *arguments[i].array; }
};

struct TableFunction {
  enum class Takes : std::uint8_t { kAnything, kTable, kVector, kMatrix };

  std::string_view name;
  std::string_view parameters;  // For messages.
  std::vector<Takes> takes;
  Term (*lower)(const TableCall&) = nullptr;
  bool draws = false;
};

std::span<const TableFunction> table_functions();

}  // namespace mcpi::model
