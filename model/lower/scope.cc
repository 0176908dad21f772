#include "model/lower/scope.h"

#include <algorithm>
#include <array>
#include <set>

#include "model/syntax/habits.h"
#include "model/syntax/text.h"

namespace mcpi::model {
namespace {

// A table's cell is a[1,2], and one that a loop names is a[1, 2].
std::string without_spaces(std::string name) {
  std::erase(name, ' ');
  return name;
}

}  // namespace

std::string_view Binding::role_name() const {
  constexpr std::array kRoles = {"a variable", "a param", "a const", "a variable of integration",
                                 "a loop's variable"};
  return kRoles.at(static_cast<std::size_t>(role));
}

Scope::Inner::Inner(Scope& scope, std::string_view place)
    : scope_(scope),
      place_(place),
      mark_(static_cast<int>(scope.definitions_.size())),
      unseen_before_(scope.unseen_) {
  scope.workspace_.spend(1);
}

Scope::Inner::Inner(Scope& scope, const Function& function) : Inner(scope, "a function") {
  scope.unseen_ = {function.above, mark_};
}

Scope::Inner::~Inner() {
  for (; std::ssize(scope_.definitions_) > mark_; scope_.definitions_.pop_back()) {
    Entry& entry = scope_.entries_[scope_.definitions_.back().id];
    entry.latest = scope_.definitions_.back().hidden;
    entry.ended_with = place_;
  }
  scope_.unseen_ = unseen_before_;
}

std::map<int, Binding> Scope::Inner::own_names() const {
  std::map<int, Binding> own;
  for (auto each = scope_.definitions_.begin() + mark_; each != scope_.definitions_.end(); ++each)
    own[each->id] = each->binding;
  return own;
}

Scope::Scope(Workspace& workspace, std::vector<std::string_view> names)
    : workspace_(workspace), names_(std::move(names)), entries_(names_.size()) {}

int Scope::visible_definition(int id) const {
  int at = entries_[id].latest;
  while (at >= unseen_.first && at < unseen_.second) at = definitions_[at].hidden;
  return at;
}

Binding* Scope::find(const Name& name) {
  const int at = visible_definition(name.id);
  return at == kNone ? nullptr : &definitions_[at].binding;
}

void Scope::define(int id, Binding binding) {
  const int hidden = std::exchange(entries_[id].latest, static_cast<int>(definitions_.size()));
  definitions_.push_back({id, hidden, std::move(binding)});
}

bool Scope::is_above_function(const Name& name) const { return visible_definition(name.id) < unseen_.first; }

const Function* Scope::find_function(const Name& name) const {
  const auto found = functions_.find(name.id);
  // In a function's body, one that is defined further down does not count.
  if (found == functions_.end() || found->second.definition->where > name.where) return nullptr;
  return &found->second;
}

void Scope::define_function(const Statement& definition) {
  std::set<int> own;
  for (const Name& name : definition.parameters) {
    if (!own.insert(name.id).second)
      workspace_.at(name.where).refuse("there are two arguments '{}'", name.text);
  }
  Footprint footprint(*this);
  footprint.add(definition);
  workspace_.at(definition.where).spend(footprint.size);
  std::set<int> changed;
  for (const Name& name : std::exchange(footprint.assigned, {})) changed.insert(name.id);
  std::erase_if(footprint.mentioned,
                [&](const Name& name) { return find(name) == nullptr || !own.insert(name.id).second; });
  functions_.try_emplace(definition.name.id, &definition, std::move(footprint),
                         static_cast<int>(definitions_.size()), std::move(changed));
}

void Scope::add_result(const Name& name, const std::string& full, std::optional<int> result) {
  workspace_.at(name.where);
  if (!results_.try_emplace(without_spaces(full), result).second) {
    workspace_.refuse("there is already a result '{}'; in a loop, write {}[i]", full, name.text);
  }
  if (results_.size() > kMaxResults)
    workspace_.refuse("the model has more than the limit of {} results", kMaxResults);
  entries_[name.id].names_result = true;
}

std::optional<Shape> Scope::find_result_table(const std::string& full) const {
  const auto found = result_tables_.find(full);
  return found == result_tables_.end() ? std::nullopt : std::optional(found->second);
}

bool Scope::has_out(const std::string& full) const {
  const auto found = results_.find(without_spaces(full));
  return found != results_.end() && found->second;
}

int Scope::find_result(const std::string& full) const {
  const auto found = results_.find(without_spaces(full));
  if (found == results_.end()) {
    std::vector<std::string_view> names;
    names.reserve(results_.size());
    for (const auto& [name, result] : results_) names.push_back(name);
    workspace_.refuse("no 'out' above is named '{}'{}", full, suggest(full, names));
  }
  const std::optional<int> result = found->second;
  if (!result)
    workspace_.refuse("'{}' is a report; a statistic takes a result or a value of the sample", full);
  return *result;
}

void Scope::refuse_unknown(const Name& name, const std::vector<std::string_view>& others) const {
  workspace_.at(name.where);
  const Entry& entry = entries_[name.id];
  if (entry.names_result && results_.contains(std::string(name.text)) && !has_out(std::string(name.text)))
    workspace_.refuse("'{}' is a report, which nothing can read; to use it in another, repeat its formula",
                      name.text);
  if (entry.names_result) {
    workspace_.refuse(
        "'{0}' is a result, which only a report can read, as in 'report r = mean({0}) / mean(b)'; "
        "to use one sample's value, keep it in a variable",
        name.text);
  }
  if (entry.latest != kNone)
    workspace_.refuse("a function sees only the names above it; pass '{}' as an argument", name.text);
  if (!entry.ended_with.empty()) {
    workspace_.refuse("'{}' was first set inside {}, and ended with it; set it before", name.text,
                      entry.ended_with);
  }
  if (functions_.contains(name.id))
    workspace_.refuse("'{0}' is a function, which the lines below it may call as {0}(...)", name.text);

  std::vector<std::string_view> names;
  for (int id = 0; id < std::ssize(names_); ++id) {
    if (visible_definition(id) != kNone || functions_.contains(id)) names.push_back(names_[id]);
  }
  names.insert(names.end(), others.begin(), others.end());
  const std::optional<std::string_view> meant = foreign_name(name.text);
  std::string hint = meant ? fmt::format("; write '{}'", *meant) : suggest(name.text, names);
  if (hint.empty() && name.text.size() == 1)
    hint = fmt::format("; to integrate over it, give its range, as in {}=0:1", name.text);
  workspace_.refuse("unknown name '{}'{}", name.text, hint);
}

}  // namespace mcpi::model
