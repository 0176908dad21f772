// What each name means at the place being checked.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/ir/workspace.h"
#include "model/lower/array.h"
#include "model/lower/footprint.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

struct Binding : Term {
  enum class Role : std::uint8_t { kVariable, kParam, kConst, kOver, kCounter };

  Role role = Role::kVariable;
  int level = 0;                     // Of the guards, when it was first set.
  const Builder* builder = nullptr;  // Whose registers it is in, if it is a variable.

  std::string_view role_name() const;  // Such as "a param".
};

// The user's own. Functions have names of their own, as built-in ones do.
struct Function {
  const Statement* definition = nullptr;
  Footprint footprint;  // Without its own variables.
  int above = 0;        // How many definitions of names it can see.
  std::set<int> changed_arguments;
};

class Scope {
 public:
  // A pass of a loop, a side of an `if`, or a call. Names first set while it lives end with it.
  class Inner {
   public:
    Inner(Scope& scope, std::string_view place);  // Such as "a loop".
    // Only the names above the function can be seen from it.
    Inner(Scope& scope, const Function& function);
    ~Inner();
    Inner(const Inner&) = delete;
    Inner& operator=(const Inner&) = delete;

    // The names first set so far, by id.
    std::map<int, Binding> own_names() const;

   private:
    Scope& scope_;
    std::string_view place_;
    int mark_;
    std::pair<int, int> unseen_before_;
  };

  Scope(Workspace& workspace, std::vector<std::string_view> names);

  // A pointer lasts as long as the name keeps its meaning.
  Binding* find(const Name& name);
  void define(int id, Binding binding);
  bool is_above_function(const Name& name) const;  // Whether the function being called may only read it.

  const Function* find_function(const Name& name) const;
  void define_function(const Statement& definition);

  // Results and reports have names of their own, which only statistics read. `full` is such as "price[3]".
  void add_result(const Name& name, const std::string& full, std::optional<int> result);
  void add_result_table(const std::string& full, Shape shape) { result_tables_[full] = shape; }
  bool names_result(const Name& name) const { return entries_[name.id].names_result; }
  std::optional<Shape> find_result_table(const std::string& full) const;
  bool has_out(const std::string& full) const;
  int find_result(const std::string& full) const;  // Refuses all but an `out`.

  // `others` are the built-in names that would fit here.
  [[noreturn]] void refuse_unknown(const Name& name, const std::vector<std::string_view>& others) const;

 private:
  static constexpr int kNone = -1;

  struct Definition {
    int id = 0;
    int hidden = kNone;  // The name's definition before this one.
    Binding binding;
  };

  struct Entry {
    int latest = kNone;
    std::string_view ended_with;
    bool names_result = false;
  };

  int visible_definition(int id) const;

  Workspace& workspace_;
  std::vector<std::string_view> names_;
  std::vector<Entry> entries_;  // By the name's id.
  std::deque<Definition> definitions_;
  std::pair<int, int> unseen_;  // The definitions between the function being called and its call.
  std::map<int, Function> functions_;
  std::map<std::string, std::optional<int>> results_;  // A report has no number.
  std::map<std::string, Shape> result_tables_;
};

}  // namespace mcpi::model
