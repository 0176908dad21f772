#include "model/lower/scope.h"

#include <array>

#include "model/syntax/text.h"

namespace mcpi::model {

std::string_view Binding::role_name() const {
  constexpr std::array kRoles = {"a variable", "a param", "a const", "a variable of integration",
                                 "a loop's variable"};
  return kRoles.at(static_cast<std::size_t>(role));
}

Scope::Pass::Pass(Scope& scope, const Name& counter, Value value)
    : scope_(scope), mark_(scope.hidden_.size()) {
  scope.workspace_.spend(1);
  scope.define(counter, {.role = Binding::Role::kCounter, .value = value});
}

Scope::Pass::~Pass() {
  for (; scope_.hidden_.size() > mark_; scope_.hidden_.pop_back()) {
    auto& [id, before] = scope_.hidden_.back();
    scope_.entries_[id].binding = std::move(before);
    scope_.entries_[id].ended = true;
  }
}

Scope::Scope(Workspace& workspace, std::vector<std::string_view> names)
    : workspace_(workspace), names_(std::move(names)), entries_(names_.size()) {}

Binding* Scope::find(const Name& name) {
  std::optional<Binding>& binding = entries_[name.id].binding;
  return binding ? &*binding : nullptr;
}

void Scope::define(const Name& name, Binding binding) {
  hidden_.emplace_back(name.id, std::exchange(entries_[name.id].binding, std::move(binding)));
}

void Scope::add_result(const Name& name, const std::string& full, std::optional<int> result) {
  workspace_.at(name.where);
  if (!results_.try_emplace(full, result).second) {
    workspace_.refuse("there is already a result '{}'; in a loop, write {}[i]", full, name.text);
  }
  if (results_.size() > kMaxResults)
    workspace_.refuse("the model has more than the limit of {} results", kMaxResults);
  entries_[name.id].names_result = true;
}

int Scope::find_result(const std::string& full) const {
  const auto found = results_.find(full);
  if (found == results_.end()) {
    std::vector<std::string_view> names;
    names.reserve(results_.size());
    for (const auto& [name, result] : results_) names.push_back(name);
    workspace_.refuse("no 'out' above is named '{}'{}", full, suggest(full, names));
  }
  const std::optional<int> result = found->second;
  if (!result) workspace_.refuse("'{}' is a report; 'mean' takes the name of an 'out'", full);
  return *result;
}

void Scope::refuse_unknown(const Name& name, const std::vector<std::string_view>& others) const {
  workspace_.at(name.where);
  if (names_result(name)) {
    workspace_.refuse(
        "'{0}' is a result, which only a report can read, as in 'report r = mean({0}) / mean(b)'; "
        "to use one sample's value, keep it in a variable",
        name.text);
  }
  if (entries_[name.id].ended)
    workspace_.refuse("'{}' was first set inside a loop, and ended with it", name.text);

  std::vector<std::string_view> names;
  for (std::size_t id = 0; id < names_.size(); ++id) {
    if (entries_[id].binding) names.push_back(names_[id]);
  }
  names.insert(names.end(), others.begin(), others.end());
  std::string hint = suggest(name.text, names);
  if (hint.empty() && name.text.size() == 1)
    hint = fmt::format("; to integrate over it, give its range, as in {}=0:1", name.text);
  workspace_.refuse("unknown name '{}'{}", name.text, hint);
}

}  // namespace mcpi::model
