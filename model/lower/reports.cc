#include "model/lower/reports.h"

#include <map>
#include <utility>

namespace mcpi::model {

Formulas::Formulas(Workspace& workspace, Scope& scope, const Expression& expression,
                   Statistics::FindSubject find_subject, int next_histogram)
    : workspace_(workspace), where_(expression.where) {
  Builder builder(workspace, Builder::Use::kFormula);
  Statistics statistics(expression, std::move(find_subject), next_histogram);
  Expressions expressions(builder, scope, &statistics);
  const Term term = expressions.evaluate(expression);
  if (term.array) shape_ = term.array->shape();
  for (const Value cell :
       term.array ? std::vector(term.array->stored(builder).cells()) : std::vector{term.value})
    cells_.push_back(builder.register_of(expressions.guards().if_healthy(cell)));
  inputs_ = statistics.inputs();
  histogram_ = statistics.histogram();

  Program program = std::move(builder).finish();
  code_ = std::move(program.code);
  sources_.resize(program.registers.size());
  int place = 0;
  for (const Input& input : inputs_) sources_[input.value] = place++;
  for (const Instruction& step : code_) sources_[step.out] = place++;
}

// A lone report keeps every mean that it names, as checkpoints hold the covariances of them all.
std::set<int> Formulas::needed_for(int cell) const {
  std::vector<Register> unvisited = {cells_[cell]};
  for (const Input& input : shape_ ? std::span<const Input>() : inputs_) {
    if (input.by_name) unvisited.push_back(input.value);
  }
  std::set<int> needed;
  while (!unvisited.empty()) {
    const Register id = unvisited.back();
    unvisited.pop_back();
    if (id == kNoRegister || !needed.insert(sources_[id]).second) continue;
    workspace_.spend_on_instruction();
    if (std::cmp_less(sources_[id], inputs_.size())) continue;
    const Instruction& step = code_[sources_[id] - inputs_.size()];
    unvisited.insert(unvisited.end(), {step.a, step.b, step.c});
  }
  return needed;
}

Report Formulas::report(std::string name, int cell) const {
  workspace_.at(where_);
  Report report{.name = std::move(name)};
  std::map<Register, Register> own = {{kNoRegister, kNoRegister}};
  for (const std::size_t source : needed_for(cell)) {
    if (source < inputs_.size()) {
      report.statistics.push_back(inputs_[source].statistic);
      report.inputs.push_back(own[inputs_[source].value] = report.registers++);
      continue;
    }
    Instruction& step = report.code.emplace_back(code_[source - inputs_.size()]);
    own[step.out] = report.registers++;
    for (Register* id : {&step.out, &step.a, &step.b, &step.c}) *id = own.at(*id);
  }
  if (report.statistics.empty())
    workspace_.refuse("a report must take a statistic, as in mean(a) or quantile(x, 0.9)");
  report.value = own.at(cells_[cell]);
  return report;
}

}  // namespace mcpi::model
