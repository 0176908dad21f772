// The part of Results that finds what the arguments of statistics stand for.
#include "model/lower/reports.h"
#include "model/lower/results.h"

namespace mcpi::model {

void Results::add_report(const Statement& statement) {
  if (listed_ != nullptr) {
    repeat_arguments(statement);
    return;
  }
  if (!is_reached(statement)) return;
  const std::string name = expressions_.result_name(statement.name, statement.indices);
  const auto find = [&](const Expression& argument, Subject::Use use, Expressions& formula) {
    return roll_.subjects[&statement].emplace_back(subject(statement, argument, use, formula));
  };
  const Formulas formulas(workspace_, expressions_.scope(), statement.operands[0], find,
                          static_cast<int>(roll_.histograms.size()));
  if (std::optional<Histogram> histogram = formulas.histogram()) {
    histogram->name = name;
    histogram->variable = roll_.results[histogram->x].name;
    histogram->first_report = static_cast<int>(roll_.reports.size());
    roll_.histograms.push_back(std::move(*histogram));
  }
  for (int cell = 0; std::string & each : names(statement, name, formulas.shape())) {
    expressions_.scope().add_result(statement.name, each, std::nullopt);
    roll_.reports.push_back(formulas.report(std::move(each), cell++));
  }
}

// The survey has made the report. Only the code of its arguments is missing.
void Results::repeat_arguments(const Statement& report) {
  const auto found = listed_->subjects.find(&report);
  if (found == listed_->subjects.end() || std::ranges::all_of(found->second, &Subject::by_name)) return;
  if (builder_.in_loop()) {
    workspace_.at(report.where)
        .refuse(
            "in a model that names so many results in loops, a loop's report takes only the names of "
            "results; "
            "name its argument with 'out', or report on a table");
  }
  if (!is_reached(report)) return;
  const auto find = [&](const Expression& argument, Subject::Use use, Expressions& /*formula*/) {
    const Subject& subject = found->second.at(repeated_[&report]++);
    if (!subject.by_name) add_argument(report, argument, use);
    return subject;
  };
  const Formulas formulas(workspace_, expressions_.scope(), report.operands[0], find, 0);
}

Subject Results::subject(const Statement& report, const Expression& argument, Subject::Use use,
                         Expressions& formula) {
  // A result has taken the weight of any `over` variables, which a bin's place must not.
  const bool needs_own =
      use == Subject::Use::kPlace && is_named(argument) && named_outs_.contains(argument.name.id);
  const std::optional<Subject> named = needs_own ? std::nullopt : named_subject(argument, formula);
  if (!roll_.first_distribution && (use == Subject::Use::kValues || (use == Subject::Use::kPlace && named)))
    roll_.first_distribution = argument.where;
  if (named) return *named;

  Subject own{.shape = add_argument(report, argument, use)};
  const std::string name = argument_name(report, argument);
  const int size = own.shape ? own.shape->size() : 1;
  workspace_.at(argument.where).spend(16 * static_cast<std::size_t>(size));
  if (roll_.results.size() + size > kMaxResults)
    workspace_.refuse("with the arguments of statistics, the model has more than the limit of {} results",
                      kMaxResults);
  for (int cell = 0; cell < size; ++cell) {
    own.results.push_back(static_cast<int>(roll_.results.size()));
    roll_.results.push_back({own.shape ? cell_name(name, *own.shape, cell) : name, &report});
  }
  return own;
}

bool Results::is_named(const Expression& argument) {
  return argument.kind == Expression::Kind::kName || argument.kind == Expression::Kind::kElement;
}

// A result wins over a variable of the same name.
std::optional<Subject> Results::named_subject(const Expression& argument, Expressions& formula) {
  Scope& scope = expressions_.scope();
  if (!is_named(argument) || !scope.names_result(argument.name)) return std::nullopt;
  const std::string name = formula.result_name(argument.name, argument.operands);
  workspace_.at(argument.where);
  Subject subject{.shape = scope.find_result_table(name), .by_name = true};
  const auto name_of = [&](int cell) { return subject.shape ? cell_name(name, *subject.shape, cell) : name; };
  if (scope.find(argument.name) != nullptr && !scope.has_out(name_of(0))) return std::nullopt;
  for (int cell = 0; cell < (subject.shape ? subject.shape->size() : 1); ++cell)
    subject.results.push_back(scope.find_result(name_of(cell)));
  return subject;
}

// In an argument, the name of an `out` stands for its value in the sample.
std::optional<Shape> Results::add_argument(const Statement& report, const Expression& argument,
                                           Subject::Use use) {
  Scope& scope = expressions_.scope();
  Footprint footprint(scope);
  footprint.add(argument);
  workspace_.spend(footprint.size);
  const Scope::Inner inner(scope, "a statistic");
  for (const Name& name : footprint.mentioned) {
    const auto out = named_outs_.find(name.id);
    if (out != named_outs_.end()) scope.define(name.id, {outs_[out->second].term});
  }
  Term term = expressions_.independent(expressions_.evaluate(argument));
  return outs_.emplace_back(&report, std::move(term), use == Subject::Use::kIntegrand).term.shape();
}

// For warnings, and for the columns of a table of samples.
std::string Results::argument_name(const Statement& report, const Expression& argument) {
  if (argument.kind == Expression::Kind::kName) return std::string(argument.name.text);
  const auto earlier = std::ranges::count(roll_.subjects[&report], false, &Subject::by_name);
  return fmt::format("argument {}of {}", earlier == 0 ? "" : fmt::format("{} ", earlier + 1),
                     report.name.text);
}

}  // namespace mcpi::model
