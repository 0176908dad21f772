// A model as the user sends it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace mcpi::model {

// A number for a `param` or a `const`.
struct Setting {
  std::string name;
  double value = 0;
};

// The contents of a `param name[]` or a `param name[,]`.
struct Data {
  std::string name;
  std::vector<double> values;  // A matrix's come row by row.
  std::size_t columns = 0;     // Zero for a table with one index.
};

struct Source {
  std::string text;
  std::vector<std::string> variables;  // Such as "x=0:1": `over` statements that come before the text.
  std::vector<Setting> settings;
  std::vector<Data> data;

  // The params in which derivatives are wanted: by name, by cell, or "all". The first need not repeat the
  // second.
  std::vector<std::string> derivatives;
  std::vector<std::string> second_derivatives;
  bool sensitivity = false;

  bool has_derivatives() const { return !derivatives.empty() || !second_derivatives.empty(); }
};

}  // namespace mcpi::model
