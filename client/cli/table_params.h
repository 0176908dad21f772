// The tables that a model leaves to the client, found without the compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mcpi::cli {

struct TableParam {
  std::string name;
  bool matrix = false;

  bool operator==(const TableParam&) const = default;
};

// Each `param NAME[]` and `param NAME[,]`, in order. The server finds the text's mistakes.
std::vector<TableParam> find_table_params(std::string_view model);

// Whether it has the form of a name in a model.
bool is_model_name(std::string_view word);

}  // namespace mcpi::cli
