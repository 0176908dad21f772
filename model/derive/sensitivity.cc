// With a, b and m the results from the first draws, the second and the mixed ones, Jansen's formulas (1999)
// take the variance as the mean of (a - b)^2 / 2. An input's total part of it is the mean of (a - m)^2 / 2,
// and its own part is what the mean of (b - m)^2 / 2 leaves. They need no centre, and are 0 in each sample
// where the input has no effect.
#include "model/derive/sensitivity.h"

#include <bit>

#include "core/error.h"
#include "model/derive/dependences.h"
#include "model/derive/variants.h"
#include "model/ir/symbol.h"
#include "model/passes/passes.h"

namespace mcpi::model {
namespace {

class RedrawnTwin final : public Variant {
 public:
  RedrawnTwin(std::vector<bool> own, u64 inputs) : Variant(std::move(own)), inputs_(inputs) {}

  bool redraws(int input) const override { return (inputs_ & bit_of(input)) != 0; }

 private:
  u64 inputs_;
};

class IndexWriter {
 public:
  IndexWriter(const Program& program, Builder& builder, Variants& variants)
      : old_(program), b_(builder), variants_(variants) {}

  // The last variant has all the second draws.
  void add(const Result& y, u64 inputs) {
    const auto count = static_cast<int>(old_.inputs.size());
    const Symbol a(b_, variants_.value_in(Variants::kOriginal, y));
    const Symbol b(b_, variants_.value_in(count, y));
    std::optional<int> variance;
    if (!std::has_single_bit(inputs))
      variance = add_column(fmt::format("the squared change in {}", y.name), (a - b) * (a - b));
    for (int input = 0; input < count; ++input) {
      const bool matters = (inputs & bit_of(input)) != 0;
      if (!matters || !variance) {
        for (const bool is_total : {false, true})
          add_report({y.name, old_.inputs[input], is_total}, matters ? 1 : 0, {});
        continue;
      }
      const Symbol mixed(b_, variants_.value_in(input, y));
      const Symbol change = mixed - a;
      add_report({y.name, old_.inputs[input], false}, change * ((b - a) + (b - mixed)), variance);
      add_report({y.name, old_.inputs[input], true}, change * change, variance);
    }
  }

  Program finish() && {
    Program program = std::move(variants_).finish(columns_);
    program.reports.insert(program.reports.end(), reports_.begin(), reports_.end());
    return program;
  }

 private:
  int add_column(std::string name, Symbol value) {
    columns_.push_back({.name = std::move(name), .value = b_.register_of(value.value), .shown = false});
    return static_cast<int>(old_.results.size() + columns_.size()) - 1;
  }

  void add_report(SobolIndex index, Symbol part, std::optional<int> whole) {
    const std::string name =
        fmt::format("{}({}, {})", index.is_total ? "total" : "first", index.of, index.input);
    Report report = report_of(name, {.x = add_column(name + " times the variance", part)});
    if (whole) {
      report.statistics.push_back({.x = *whole});
      report.inputs.push_back(1);
      report.code = {{.op = Op::kDivide, .out = 2, .a = 0, .b = 1}};
      report.value = 2;
      report.registers = 3;
    }
    report.is_own = false;
    report.index = std::move(index);
    reports_.push_back(std::move(report));
  }

  const Program& old_;
  Builder& b_;
  Variants& variants_;
  std::vector<Result> columns_;
  std::vector<Report> reports_;
};

std::vector<Result> varying_subjects(const Program& program, const Dependences& dependences) {
  std::vector<Result> subjects;
  int pairs = 0;
  for (const int x : subjects_of(program)) {
    const int inputs = std::popcount(dependences.of(program.results[x]).matters());
    if (inputs > 0) subjects.push_back(program.results[x]);
    if (inputs > 1) pairs += 2 * inputs;
  }
  if (subjects.empty()) refuse("no result varies with a draw, so none has a sensitivity");
  if (pairs > kMaxPairs) {
    refuse(
        "sensitivity is asked of {} pairs of a result and an input, and the limit is {}; keep fewer results",
        pairs / 2, kMaxPairs / 2);
  }
  if (program.reply_size() + 2 * subjects.size() * program.inputs.size() > kMaxResults)
    refuse("with its sensitivities, the model has more than the limit of {} results", kMaxResults);
  return subjects;
}

}  // namespace

Program measure_sensitivity(const Program& program, Workspace& workspace) {
  if (program.log_weight >= 0)
    refuse("Sobol' indices need independent inputs, and log_weight ties them together; take it out");
  if (program.inputs.size() > kMaxDerivatives) {
    refuse(
        "the model draws {} variables, and the limit for sensitivity is {}; a table of draws counts as one",
        program.inputs.size(), kMaxDerivatives);
  }
  Rewriter rewriter(program, workspace);
  const Dependences dependences(program, workspace, Dependences::On::kDraws);
  const std::vector<Result> subjects = varying_subjects(program, dependences);
  std::vector<std::unique_ptr<Variant>> twins;
  for (int input = 0; input <= std::ssize(program.inputs); ++input) {
    const u64 inputs = input < std::ssize(program.inputs) ? bit_of(input) : ~u64{0};
    twins.push_back(
        std::make_unique<RedrawnTwin>(dependences.between(inputs, &Dependence::moves, subjects), inputs));
  }

  Variants variants(program, rewriter, twins, true);
  IndexWriter writer(program, rewriter.builder_at(program.code.back()), variants);
  for (const Result& y : subjects) writer.add(y, dependences.of(y).matters());
  return std::move(writer).finish();
}

}  // namespace mcpi::model
