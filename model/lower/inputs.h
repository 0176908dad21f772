// The settings and data that come with a model's text.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "model/source.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

// It points into the Source.
class Inputs {
 public:
  // Refuses any that the model does not declare, that come twice, or that are not numbers.
  Inputs(const Source& source, const Syntax& syntax);

  std::optional<double> setting(std::string_view name) const;
  const Data* data(std::string_view name) const;  // Null if none came.

 private:
  std::map<std::string_view, double> settings_;
  std::map<std::string_view, const Data*> data_;
};

}  // namespace mcpi::model
