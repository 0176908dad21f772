// What each name means at the place being checked.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/ir/workspace.h"
#include "model/lower/array.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

struct Binding {
  enum class Role : std::uint8_t { kVariable, kParam, kConst, kOver, kCounter };

  Role role = Role::kVariable;
  Value value;
  std::optional<Array> array;  // In place of the value.

  bool known() const { return array ? array->known() : value.known(); }
  std::string_view role_name() const;  // Such as "a param".
};

class Scope {
 public:
  // One pass of a loop. Names first set while it lives end with it.
  class Pass {
   public:
    Pass(Scope& scope, const Name& counter, Value value);
    ~Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

   private:
    Scope& scope_;
    std::size_t mark_;
  };

  Scope(Workspace& workspace, std::vector<std::string_view> names);

  // A pointer lasts as long as the name keeps its meaning.
  Binding* find(const Name& name);
  void define(const Name& name, Binding binding);

  // Results and reports have names of their own, which only mean() reads. `full` is such as "price[3]".
  void add_result(const Name& name, const std::string& full, std::optional<int> result);
  bool names_result(const Name& name) const { return entries_[name.id].names_result; }
  int find_result(const std::string& full) const;  // Refuses all but an `out`.

  // `others` are the built-in names that would fit here.
  [[noreturn]] void refuse_unknown(const Name& name, const std::vector<std::string_view>& others) const;

 private:
  struct Entry {
    std::optional<Binding> binding;
    bool ended = false;
    bool names_result = false;
  };

  Workspace& workspace_;
  std::vector<std::string_view> names_;
  std::vector<Entry> entries_;                                  // By the name's id.
  std::vector<std::pair<int, std::optional<Binding>>> hidden_;  // What each definition replaced.
  std::map<std::string, std::optional<int>> results_;           // A report has no number.
};

}  // namespace mcpi::model
