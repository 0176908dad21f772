// The model language's entry point: text in, a checked program out. docs/models.md teaches the language.
#pragma once

#include <string>
#include <vector>

#include "model/ir/program.h"
#include "model/syntax/text.h"

namespace mcpi::model {

// A number for a `param` or a `const`.
struct Setting {
  std::string name;
  double value = 0;
};

// The contents of a `param name[]`.
struct Data {
  std::string name;
  std::vector<double> values;
};

struct Source {
  std::string text;
  std::vector<std::string> variables;  // Such as "x=0:1": `over` statements that come before the text.
  std::vector<Setting> settings;
  std::vector<Data> data;
};

// Where a sample leaves an `over` variable: in a register, or in a table if it is a vector.
struct Variable {
  std::string name;
  Register value = kNoRegister;
  int table = -1;
  int where = 0;  // As for the instructions that draw it.
};

struct Model {
  Program program;
  std::vector<double> values;

  // For messages only. Variables that no result depends on are left out.
  std::vector<Variable> variables;
  Text text;
};

// Throws an Error of kind kBadInput, whose message is valid UTF-8 and under 2 KB, for a mistake or for a
// model beyond model/limits.h. Takes a fraction of a second on any input, and may be called from many
// threads.
Model compile(const Source& source);

}  // namespace mcpi::model
