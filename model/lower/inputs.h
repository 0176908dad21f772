// The settings and data that come with a model's text.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "model/source.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

using Nudges = std::map<std::string, double>;  // How far to move some params' cells, by name.

// It points into the Source.
class Inputs {
 public:
  // Refuses any that the model does not declare, that come twice, or that are not numbers.
  Inputs(const Source& source, const Syntax& syntax, Nudges nudges = {});

  std::optional<double> setting(std::string_view name) const;
  const Data* data(std::string_view name) const;  // Null if none came.

  // If derivatives are taken in this cell of a param: how far to move it.
  std::optional<double> nudge(std::string_view declared, const std::string& cell, bool is_data) const;
  bool may_follow(std::string_view declared, bool is_data) const;

 private:
  void note_followed(std::string_view name, const Syntax& syntax);

  std::map<std::string_view, double> settings_;
  std::map<std::string_view, const Data*> data_;
  std::set<std::string_view> followed_;  // Params and cells.
  bool follows_all_ = false;             // But data.
  Nudges nudges_;
};

}  // namespace mcpi::model
