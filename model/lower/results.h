// The model's `out` and `report` statements.
//
// A loop that names results is written out, which makes each index a constant. Where that would be too long,
// a survey writes it out with no code, only to list the names. Then the model is lowered again with the loop
// kept, and each `out` in it fills a table. The survey also says which passes reach each `out`, since a
// sample might round a condition another way.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/lower/expressions.h"
#include "model/lower/integral.h"
#include "model/lower/tables.h"

namespace mcpi::model {

// A model's results, in order, and its reports. A result that a `report` made is a statistic's argument.
struct Roll {
  struct Entry {
    std::string name;
    const Statement* statement = nullptr;
  };

  std::vector<Entry> results;
  std::vector<Report> reports;
  std::vector<Histogram> histograms;
  std::map<const Statement*, std::vector<bool>> reached;      // For each `out`, at each visit to it.
  std::map<const Statement*, std::vector<Subject>> subjects;  // For each `report`, over all visits.
  std::optional<int> first_distribution;  // The place of the first argument that an integral could not have.
};

class Results {
 public:
  // With the roll that a survey made, no loop is written out for its results.
  Results(Expressions& expressions, const Roll* listed)
      : expressions_(expressions),
        builder_(expressions.builder()),
        workspace_(builder_.workspace()),
        listed_(listed) {}

  bool are_listed() const { return listed_ != nullptr; }
  bool empty() const { return outs_.empty(); }
  bool has_outs() const;  // Rather than only arguments.
  const Roll& roll() const { return listed_ != nullptr ? *listed_ : roll_; }

  void add_out(const Statement& statement);
  void add_report(const Statement& statement);

  // For a kept loop to carry: where each of its `out` statements writes next.
  std::vector<Value*> places(std::span<const Statement* const> outs);

  // For after the last statement. Weighs the results, and makes one of them fail with the sample. Any
  // log-weight comes last.
  std::vector<Result> finish(Integral& integral);

 private:
  struct Out {
    const Statement* statement = nullptr;
    Term term;
    bool is_integrand = true;
  };

  // What an `out` in a kept loop fills.
  struct Shelf {
    Array table;
    std::optional<Array> steps;  // For each visit, 1 if it is reached and else 0. None if all are.
    int visits = 0;
    Value visited = constant(0);
    Value place = constant(0);
  };

  // results.cc
  bool is_reached(const Statement& statement);
  std::vector<std::string> names(const Statement& statement, const std::string& name,
                                 std::optional<Shape> table);
  Shelf new_shelf(const Statement* statement);
  void shelve(Shelf& shelf, const Term& term);
  std::optional<Value> final_log_weight(Integral& integral);
  void change(Term& term, Value other, const CellFunction& function);
  void weigh(Term& term, Integral& integral);
  void blank_if_weightless(Term& term, Value has_weight);
  void add_health(Term& term);
  void locate(const Term& term, int cell, Result& result);

  // report_subjects.cc
  void repeat_arguments(const Statement& report);
  Subject subject(const Statement& report, const Expression& argument, Subject::Use use,
                  Expressions& formula);
  static bool is_named(const Expression& argument);
  std::optional<Subject> named_subject(const Expression& argument, Expressions& formula);
  std::optional<Shape> add_argument(const Statement& report, const Expression& argument, Subject::Use use);
  std::string argument_name(const Statement& report, const Expression& argument);

  Expressions& expressions_;
  Builder& builder_;
  Workspace& workspace_;
  const Roll* listed_;
  Roll roll_;
  std::vector<Out> outs_;
  std::map<int, std::size_t> named_outs_;  // By a name's id: its place in `outs_`, if it has no index.
  std::map<const Statement*, std::size_t>
      repeated_;  // How many of a report's listed subjects have come again.
  std::set<const Statement*> seen_;
  std::map<const Statement*, Shelf> shelves_;
  std::vector<Value> known_cells_;  // Of results that are too many for a register each.
};

}  // namespace mcpi::model
