#include "model/lower/results.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "model/lower/tables.h"

namespace mcpi::model {
namespace {

constexpr std::string_view kUnnamedResult = "result";

// Up to here, results that are written out have a register each.
constexpr std::size_t kMostInRegisters = 256;

bool is_report(const Statement& statement) { return statement.kind == Statement::Kind::kReport; }

int cells_in(const Term& term) { return term.array ? term.array->shape().size() : 1; }

}  // namespace

bool Results::has_outs() const {
  return std::ranges::any_of(outs_, [](const Out& out) { return !is_report(*out.statement); });
}

void Results::add_out(const Statement& statement) {
  const bool is_last_expression = statement.kind == Statement::Kind::kExpression;
  const Name own = is_last_expression ? Name{kUnnamedResult} : statement.name;
  const std::string name = listed_ ? "" : expressions_.result_name(own, statement.indices);
  Term term = expressions_.evaluate(statement.operands[0]);
  if (const auto shelf = shelves_.find(&statement); shelf != shelves_.end()) {
    shelve(shelf->second, term);
    return;
  }
  const bool reached = is_reached(statement);
  if (!listed_) roll_.reached[&statement].push_back(reached);
  if (!reached) return;
  if (!listed_) {
    for (std::string& each : names(statement, name, term.shape())) {
      if (!is_last_expression)
        expressions_.scope().add_result(own, each, static_cast<int>(roll_.results.size()));
      roll_.results.push_back({std::move(each), &statement});
    }
  }
  if (!is_last_expression && statement.indices.empty()) named_outs_[own.id] = outs_.size();
  outs_.push_back({&statement, expressions_.independent(std::move(term))});
  const bool in_loop = !seen_.insert(&statement).second;
  if (in_loop && outs_.size() > kMostInRegisters && !listed_ && builder_.use() == Builder::Use::kProgram)
    throw TooLong(statement.where, "too many results to write out");
}

bool Results::is_reached(const Statement& statement) {
  const Value mask = expressions_.guards().mask();
  if (!mask.is_constant()) {
    workspace_.at(statement.where)
        .refuse(
            "every sample has the same results, so only a constant may decide whether this one is there; set "
            "a variable here, and name it afterwards");
  }
  return !mask.is(0);
}

std::vector<std::string> Results::names(const Statement& statement, const std::string& name,
                                        std::optional<Shape> table) {
  if (!table) return {name};
  const Shape shape = *table;
  workspace_.at(statement.where);
  if (statement.indices.size() + shape.rank() > 2) workspace_.refuse("a result has at most two indices");
  if (shape.size() > kMaxResults)
    workspace_.refuse("the model has more than the limit of {} results", kMaxResults);
  workspace_.spend(16 * static_cast<std::size_t>(shape.size()));
  expressions_.scope().add_result_table(name, shape);
  std::vector<std::string> all;
  all.reserve(shape.size());
  for (int k = 0; k < shape.size(); ++k) all.push_back(cell_name(name, shape, k));
  return all;
}

std::vector<Value*> Results::places(std::span<const Statement* const> outs) {
  std::vector<Value*> all;
  for (const Statement* statement : outs) {
    auto shelf = shelves_.find(statement);
    if (shelf == shelves_.end()) shelf = shelves_.try_emplace(statement, new_shelf(statement)).first;
    all.insert(all.end(), {&shelf->second.visited, &shelf->second.place});
  }
  return all;
}

Results::Shelf Results::new_shelf(const Statement* statement) {
  workspace_.spend(listed_->results.size() / 16);
  const auto count =
      static_cast<int>(std::ranges::count(listed_->results, statement, &Roll::Entry::statement));
  // A pass that does not reach the `out` writes where the next will, or in a spare cell.
  Shelf shelf{.table = Array({.rows = count}, builder_.add_writable_table(count + 1))};
  if (count > 0) outs_.push_back({statement, as_term(shelf.table)});

  const auto found = listed_->reached.find(statement);
  if (found == listed_->reached.end()) return shelf;
  std::vector<Value> steps;
  for (const bool reached : found->second) steps.push_back(constant(reached ? 1 : 0));
  shelf.visits = static_cast<int>(steps.size());
  if (std::ranges::count(found->second, false) > 0)
    shelf.steps.emplace(Shape{shelf.visits}, std::move(steps));
  return shelf;
}

void Results::shelve(Shelf& shelf, const Term& term) {
  shelf.visited = builder_.add(shelf.visited, constant(1));
  const Value step =
      shelf.steps ? shelf.steps->cell(builder_, {builder_.index(shelf.visited, shelf.visits)}) : constant(1);
  const auto put = [&](Value value) {
    shelf.table.set(builder_, {shelf.place}, value);
    shelf.place = builder_.add(shelf.place, step);
  };
  if (!term.array) {
    put(term.value);
    return;
  }
  const Array& table = *term.array;
  for_each_cell(
      builder_, table.shape(), is_written_out(builder_, table.shape().size(), false),
      [&](Position at) { put(table.cell(builder_, at)); }, &shelf.place);
}

std::vector<Result> Results::finish(Integral& integral) {
  std::vector<Result> results;
  results.reserve(roll().results.size() + 1);
  std::map<const Statement*, std::deque<Result*>> waiting;
  for (const auto& [name, statement] : roll().results)
    waiting[statement].push_back(
        &results.emplace_back(Result{.name = name, .shown = !is_report(*statement)}));

  // So the rehearsal refuses a loop whose bounds it rounds otherwise than the survey did.
  for (const Out& out : outs_) {
    const auto shelf = shelves_.find(out.statement);
    if (shelf == shelves_.end()) continue;
    workspace_.at(out.statement->where);
    builder_.index(builder_.subtract(shelf->second.visited, constant(shelf->second.visits - 1)), 1);
  }

  const std::optional<Value> log_weight = final_log_weight(integral);
  std::optional<Value> has_weight;
  if (log_weight)
    has_weight = builder_.seam(Seam::kSmooth, Op::kLess, constant(kLeastLogWeight), *log_weight);

  // A result that needs no sample stays exact if another can carry the sample's health.
  const auto varying = std::ranges::find_if(outs_, [](const Out& out) { return !out.term.known(); });
  const Out* carrier = varying == outs_.end() ? outs_.data() : &*varying;
  for (Out& out : outs_) {
    workspace_.at(out.statement->operands[0].where);
    if (has_weight) {
      blank_if_weightless(out.term, *has_weight);
    } else if (out.is_integrand) {
      weigh(out.term, integral);
    }
    if (out.term.array) out.term.array = out.term.array->stored(builder_);
    // An argument that repeats the carrier must still do so.
    if (&out == carrier || (is_report(*out.statement) && !out.term.known())) add_health(out.term);
    std::deque<Result*>& queue = waiting[out.statement];
    for (int cell = 0; cell < cells_in(out.term); ++cell, queue.pop_front())
      locate(out.term, cell, *queue.front());
  }
  if (log_weight)
    locate({*log_weight}, 0, results.emplace_back(Result{.name = "log_weight", .shown = false}));

  const int known_table = known_cells_.empty() ? -1 : builder_.add_known_table(known_cells_);
  for (Result& result : results) {
    if (result.value == kNoRegister && result.table < 0) result.table = known_table;
  }
  return results;
}

// A model that has one takes the weight of its `over` variables into it.
std::optional<Value> Results::final_log_weight(Integral& integral) {
  Guards& guards = expressions_.guards();
  if (!guards.is_weighted()) {
    if (const std::optional<int> where = roll().first_distribution; where && !integral.variables().empty()) {
      workspace_.at(*where).refuse(
          "the variables of 'over' have no distribution, so their only statistics are mean(w) and "
          "histogram(y, bins, low, high, w); draw them, or give their density with log_weight");
    }
    return std::nullopt;
  }
  const auto is_taken = [](const auto& each) { return each.name == kLogEvidenceName; };
  if (std::ranges::any_of(roll().results, is_taken) || std::ranges::any_of(roll().reports, is_taken))
    workspace_.refuse("a model with log_weight gains the result '{}'; call yours something else",
                      kLogEvidenceName);
  if (std::max(roll().results.size(), roll().reports.size()) >= kMaxResults)
    workspace_.refuse("with its weight, the model has more than the limit of {} results", kMaxResults);
  if (!integral.variables().empty()) guards.weigh(integral.log_weight());
  return guards.if_healthy(guards.log_weight());
}

// In place, if the table is in memory.
void Results::change(Term& term, Value other, const CellFunction& function) {
  // `other` is an operand only so that a known table is not taken to stay known.
  Term changed = cellwise(builder_, {term, {other}}, function);
  if (term.array && changed.array && term.array->in_memory()) {
    term.array->assign(builder_, *changed.array);
  } else {
    term = std::move(changed);
  }
}

void Results::weigh(Term& term, Integral& integral) {
  if (!integral.variables().empty())
    change(term, integral.weight(), [&](auto x) { return integral.weighted(x[0]); });
}

// A value need not be defined where its sample has no weight.
void Results::blank_if_weightless(Term& term, Value has_weight) {
  if (!term.known())
    change(term, has_weight, [this](auto x) { return builder_.select(x[1], x[0], constant(0)); });
}

void Results::add_health(Term& term) {
  Guards& guards = expressions_.guards();
  if (guards.health().is(1)) return;
  const Position first{constant(0)};
  if (term.array) {
    term.array->set(builder_, first, guards.if_healthy(term.array->cell(builder_, first)));
  } else {
    term.value = guards.if_healthy(term.value);
  }
}

// One of many known results gets its cell here, and its table afterwards.
void Results::locate(const Term& term, int cell, Result& result) {
  if (term.array && term.array->in_memory()) {
    result.table = term.array->table(builder_);
    result.cell = cell;
    return;
  }
  const Value value = term.array ? term.array->cells()[cell] : term.value;
  if (value.known() && !std::isfinite(value.number))
    workspace_.refuse("'{}' is {} in every sample", result.name,
                      std::isnan(value.number) ? "NaN" : "infinite");
  if (value.known() && roll().results.size() > kMostInRegisters) {
    result.cell = static_cast<int>(known_cells_.size());
    known_cells_.push_back(value);
  } else {
    result.value = builder_.register_of(value);
  }
}

}  // namespace mcpi::model
