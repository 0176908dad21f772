#include "model/eval/evaluate.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "model/eval/machine.h"

namespace mcpi::model {
namespace {

constexpr std::size_t kShownCoordinates = 8;

// Ten digits tell neighbouring cells of a coordinate apart.
std::string shown(double number) { return std::isnan(number) ? "NaN" : fmt::format("{:.10g}", number); }

std::string describe_draw(const Machine::Draw& draw) {
  const double value = draw.step->op == Op::kDrawComplement ? 1 - draw.value : draw.value;
  return fmt::format("draw {} = {} ({})", draw.coordinate + 1, shown(value), info(draw.step->op).drawn);
}

std::string describe_point(const Model& model, const Machine& machine) {
  std::vector<std::string> parts;
  for (const Variable& variable : model.program.variables) {
    if (variable.table < 0) {
      parts.push_back(fmt::format("{} = {}", variable.name, shown(machine[variable.value].value)));
      continue;
    }
    for (int i = 0; const Machine::Number& cell : machine.cells(variable.table)) {
      parts.push_back(fmt::format("{}[{}] = {}", variable.name, ++i, shown(cell.value)));
    }
  }
  for (const Machine::Draw& draw : machine.draws()) {
    if (parts.size() > kShownCoordinates) break;
    if (std::ranges::count(model.program.variables, draw.step->where, &Variable::where) == 0)
      parts.push_back(describe_draw(draw));
  }
  if (parts.empty()) return "every sample";
  if (parts.size() > kShownCoordinates) {
    parts.resize(kShownCoordinates);
    parts.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe_cause(const Machine::Fault& fault) {
  const Instruction& step = *fault.step;
  const std::string a = shown(fault.a);
  if (step.op == Op::kIndex)
    return fmt::format("the index {} is not a whole number from 1 to {}, so the cell", a, step.n);
  const std::string_view spelling = info(step.op).spelling;
  if (spelling.empty()) return "a value or an argument";
  if (std::ispunct(spelling[0]) != 0) return fmt::format("{} {} {}", a, spelling, shown(fault.b));
  return fmt::format("{}({}{})", spelling, a, step.b == kNoRegister ? "" : ", " + shown(fault.b));
}

bool breaks_a_rule(const Machine::Fault& fault) {
  return fault.step != nullptr && fault.step->op == Op::kRequire;
}

std::string describe_broken_rule(const Model& model, const Machine::Fault& fault, const std::string& point) {
  return fmt::format("{}: {}; the sample is at {}", model.text.place(fault.step->where),
                     fmt::format(fmt::runtime(model.program.rules.at(fault.step->n)), shown(fault.a)), point);
}

}  // namespace

std::vector<double> evaluate(const Model& model, std::span<const u32> words, Precision precision) {
  const Machine machine(model.program, model.values, words, precision);
  std::vector<double> results;
  results.reserve(model.program.results.size());
  for (const Result& result : model.program.results) results.push_back(machine.result(result).value);
  return results;
}

std::string describe_fault(const Model& model, std::span<const u32> words, int result) {
  const Machine machine(model.program, model.values, words);
  const Result& faulty = model.program.results.at(result);
  const auto [value, fault] = machine.result(faulty);
  const std::string point = describe_point(model, machine);
  if (std::isfinite(value)) {
    const Machine::Fault rounded =
        Machine(model.program, model.values, words, Precision::kSingle).result(faulty).fault;
    if (breaks_a_rule(rounded))
      return describe_broken_rule(model, rounded, point) + ", and passes in double precision";
    return fmt::format("'{}' is not finite at {}, though in double precision it is {}", faulty.name, point,
                       shown(value));
  }
  if (breaks_a_rule(fault)) return describe_broken_rule(model, fault, point);
  std::string what = fmt::format("'{}' is {} at {}", faulty.name, shown(value), point);
  if (fault.step == nullptr) return what;
  return fmt::format("{}: {} is not finite ({})", what, describe_cause(fault),
                     model.text.place(fault.step->where));
}

}  // namespace mcpi::model
