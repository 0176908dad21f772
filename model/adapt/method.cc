#include "model/adapt/method.h"

#include <set>

#include "model/adapt/redraw.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

int dimension_of_map(const Method& method) {
  if (const auto* stretch = std::get_if<learn::Stretch>(&method.map)) return stretch->dimension();
  const auto* mixture = std::get_if<learn::Mixture>(&method.map);
  return mixture != nullptr ? mixture->dimension : 0;
}

// Null if it changes nothing.
std::unique_ptr<Change> make_change(Builder& builder, const Method& method, int seen) {
  std::unique_ptr<Change> change;
  if (const auto* stretch = std::get_if<learn::Stretch>(&method.map))
    change = make_stretch(builder, *stretch, seen);
  if (const auto* mixture = std::get_if<learn::Mixture>(&method.map))
    change = make_shift(builder, *mixture, seen);
  return method.rotates() ? make_rotation(builder, method.rotation, std::move(change)) : std::move(change);
}

template <class Visit>
void for_each_cell_of(Builder& builder, int size, Visit visit) {
  visit(builder.open_loop(constant(0), constant(size - 1)));
  builder.close_loop();
}

// A histogram's place is no integrand, so it gets a result of its own that stays as it is.
void multiply_results(Value weight, Builder& builder, Program& changed) {
  const auto integrands = std::ssize(changed.results);
  for (Histogram& histogram : changed.histograms) {
    Result place = changed.results[histogram.x];
    place = {.name = place.name, .value = builder.register_of(value_of(builder, place)), .shown = false};
    histogram.x = static_cast<int>(changed.results.size());
    changed.results.push_back(place);
  }
  std::set<int> tables;
  for (Result& result : std::span(changed.results).first(integrands)) {
    if (result.constant) continue;
    if (result.table < 0) {
      result.value = builder.register_of(builder.multiply(in_register(result.value), weight));
    } else if (tables.insert(result.table).second) {
      for_each_cell_of(builder, changed.tables[result.table].size, [&](Value cell) {
        builder.store(result.table, cell, builder.multiply(builder.load(result.table, cell), weight));
      });
    }
  }
}

void add_log_weight(Value term, Builder& builder, Program& changed) {
  if (changed.log_weight < 0) {
    changed.log_weight = static_cast<int>(changed.results.size());
    changed.results.emplace_back();
  } else {
    term = builder.add(value_of(builder, changed.results[changed.log_weight]), term);
  }
  changed.results[changed.log_weight] = {
      .name = "log_weight", .value = builder.register_of(term), .shown = false};
}

}  // namespace

Program change_variables(const Program& program, const Method& method, Precision precision,
                         Workspace& workspace) {
  Program changed = program;
  Rewriter rewriter(changed, workspace);
  Builder& builder = rewriter.builder_at({});
  const std::unique_ptr<Change> change = make_change(builder, method, -1);
  if (!change) return program;
  redraw(program, *change, precision, rewriter);
  if (method.weighs()) {
    if (program.log_weight < 0 && (program.is_integral || takes_only_means(program))) {
      multiply_results(change->weight(), builder, changed);
    } else {
      add_log_weight(change->log_weight(), builder, changed);
    }
  }
  return std::move(rewriter).finish();
}

Program watch_variables(const Program& program, const Method& method, bool with_coordinates,
                        Precision precision, Workspace& workspace) {
  Program changed = program;
  Rewriter rewriter(changed, workspace);
  Builder& builder = rewriter.builder_at({});
  const int size = with_coordinates ? dimension_of_map(method) : 0;
  const int seen = size > 0 ? builder.add_writable_table(size) : -1;
  if (size > 0) {
    const Value not_drawn = constant(std::holds_alternative<learn::Stretch>(method.map) ? -1 : 0);
    for_each_cell_of(builder, size, [&](Value cell) { builder.store(seen, cell, not_drawn); });
  }
  const std::unique_ptr<Change> change = make_change(builder, method, seen);
  Value blur = constant(0);
  if (change) {
    blur = redraw(program, *change, precision, rewriter);
  } else {
    for (const Instruction& step : program.code) rewriter.keep(step);
  }
  changed.results.push_back({.value = builder.register_of(change ? change->log_weight() : constant(0))});
  changed.results.push_back({.value = builder.register_of(with_coordinates ? constant(0) : blur)});
  for (int cell = 0; cell < size; ++cell) changed.results.push_back({.table = seen, .cell = cell});
  return std::move(rewriter).finish();
}

Coordinates::Coordinates(const Program& program) {
  std::vector<int> passes = {1};
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const Instruction& step = program.code[at];
    if (step.op == Op::kLoop) passes.push_back(step.passes);
    if (step.op == Op::kEnd) passes.pop_back();
    may_leave = may_leave || step.op == Op::kLeave;
    if (step.op != Op::kNext) continue;
    (is_drawn_as_normal(program, at) ? normal : other) += passes.back();
    ++places;
  }
}

}  // namespace mcpi::model
