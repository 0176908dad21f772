#include "model/lower/reports.h"

#include <map>
#include <utility>

namespace mcpi::model {

Formulas::Formulas(Workspace& workspace, Scope& scope, const Expression& expression)
    : workspace_(workspace), where_(expression.where) {
  Builder builder(workspace, Builder::Use::kFormula);
  Expressions expressions(builder, scope);
  const Term term = expressions.evaluate(expression);
  if (term.array) shape_ = term.array->shape();
  for (const Value cell :
       term.array ? std::vector(term.array->stored(builder).cells()) : std::vector{term.value})
    cells_.push_back(builder.register_of(expressions.guards().if_healthy(cell)));
  means_ = expressions.means();

  Program program = std::move(builder).finish();
  code_ = std::move(program.code);
  sources_.resize(program.registers.size());
  int place = 0;
  for (const Mean& mean : means_) sources_[mean.value] = place++;
  for (const Instruction& step : code_) sources_[step.out] = place++;
}

// A lone report keeps every mean that it names, as checkpoints hold the covariances of them all.
std::set<int> Formulas::needed_for(int cell) const {
  std::vector<Register> unvisited = {cells_[cell]};
  for (const Mean& mean : shape_ ? std::span<const Mean>() : means_) {
    if (mean.by_name) unvisited.push_back(mean.value);
  }
  std::set<int> needed;
  while (!unvisited.empty()) {
    const Register id = unvisited.back();
    unvisited.pop_back();
    if (id == kNoRegister || !needed.insert(sources_[id]).second) continue;
    workspace_.spend_on_instruction();
    if (std::cmp_less(sources_[id], means_.size())) continue;
    const Instruction& step = code_[sources_[id] - means_.size()];
    unvisited.insert(unvisited.end(), {step.a, step.b, step.c});
  }
  return needed;
}

Report Formulas::report(std::string name, int cell) const {
  workspace_.at(where_);
  Report report{.name = std::move(name)};
  std::map<Register, Register> own = {{kNoRegister, kNoRegister}};
  for (const std::size_t source : needed_for(cell)) {
    if (source < means_.size()) {
      report.results.push_back(means_[source].result);
      report.means.push_back(own[means_[source].value] = report.registers++);
      continue;
    }
    Instruction& step = report.code.emplace_back(code_[source - means_.size()]);
    own[step.out] = report.registers++;
    for (Register* id : {&step.out, &step.a, &step.b, &step.c}) *id = own.at(*id);
  }
  if (report.results.empty()) workspace_.refuse("a report must take the mean of a result, as in mean(a)");
  report.value = own.at(cells_[cell]);
  return report;
}

}  // namespace mcpi::model
