#include "tests/model/probes.h"

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

#include "core/distributions.h"
#include "model/ir/arithmetic.h"
#include "model/ir/verify.h"
#include "model/ir/work.h"

namespace mcpi::model {
namespace {

using Cases = std::vector<std::vector<double>>;

constexpr int kParameter = 3;  // The values are a, b, c and the draws' two parameters.
constexpr int kValues = kParameter + 2;

// Zeros, ends of domains, whole numbers, and sizes that overflow, each as `a` beside several others.
Cases awkward_cases(Precision precision) {
  constexpr std::array kParameters = {0.5, 3.0, 40.0, 1e4, -1.0};
  constexpr std::array kSecondParameters = {0.25, 0.875, 0x1p-10, 41.0, 1e6, 0.0, 1.0};
  std::vector<double> awkward;
  for (const double size : {0.0, 1e-300, 1e-30, 0.25, 0.5, 1 - 0x1p-24, 1.0, 2.0, 3.0, 10.5, 88.5, 1e3,
                            0x1p40, 1e30, std::numeric_limits<double>::infinity(), kNan}) {
    awkward.insert(awkward.end(), {size, -size});
  }
  std::mt19937 random(1);
  const auto ordinary = [&] { return (random() % 2 ? 1 : -1) * std::exp(standard_normal<double>(random())); };
  const auto any = [&] { return random() % 2 ? awkward[random() % awkward.size()] : ordinary(); };

  Cases cases;
  for (const double a : awkward) {
    cases.push_back({a, a, any()});
    for (int i = 0; i < 5; ++i) cases.push_back({a, any(), any()});
    for (int i = 0; i < 3; ++i) cases.push_back({ordinary(), any(), any()});
  }
  for (std::size_t i = 0; std::vector<double> & values : cases) {
    values.push_back(kParameters.at(i % kParameters.size()));
    values.push_back(kSecondParameters.at(i++ % kSecondParameters.size()));
    if (precision == Precision::kDouble) continue;
    for (double& value : values) value = static_cast<float>(value);
  }
  return cases;
}

// Each kind of table, and arguments that have none.
Cases table_cases() {
  Cases cases;
  for (const auto& [a, b] :
       {std::pair{3.0, 0.25}, {0.5, 4.0}, {0x1p30, 0.75}, {40.0, 41.0}, {0x1p-20, 1.0}, {-1.0, -2.0}}) {
    cases.push_back({0, 0, 0, a, b});
  }
  return cases;
}

Cases whole_cases() {
  Cases cases;
  for (int a = -2; a <= 9; ++a) {
    for (int b = -2; b <= 5; ++b) cases.push_back({1.0 * a, 1.0 * b, 7, 0, 0});
  }
  return cases;
}

// By hand, since a Builder would fold, drop and choose types.
class ProbeWriter {
 public:
  ProbeWriter(Type type, Precision precision) : probe_{type, precision} {}

  Probe write(Cases cases) && {
    write_preamble();
    for (const Operation& operation : kOperations) {
      if (operation.form == Form::kArithmetic && suits_type(operation)) write_arithmetic(operation);
      if (operation.form == Form::kDraw && probe_.type == Type::kVarying) write_draw(operation);
    }
    if (probe_.type == Type::kVarying) write_table_lookup();
    return finish(std::move(cases));
  }

  // Their operands come straight from the values, so a back end may give them tables.
  Probe write_fixed_draws(Cases cases) && {
    write_preamble();
    for (const Operation& operation : kOperations) {
      if (operation.tabulate != nullptr) write_draw(operation, inputs_[kParameter], inputs_[kParameter + 1]);
    }
    return finish(std::move(cases));
  }

 private:
  Program& program() { return probe_.model.program; }

  Probe finish(Cases cases) {
    program().values = kValues;
    program().dimension = static_cast<int>(dimension_of(program()));
    program().cost = cost_of(program());
    verify(program());
    probe_.model.values = cases.front();
    probe_.cases = std::move(cases);
    return std::move(probe_);
  }

  bool suits_type(const Operation& operation) const {
    if (probe_.type == Type::kInteger) return operation.on_integers;
    return probe_.type != Type::kDouble || operation.exact_on_gpu;
  }

  Register define(Instruction step, Type type) {
    step.out = static_cast<Register>(program().registers.size());
    program().registers.push_back(type);
    program().code.push_back(step);
    return step.out;
  }

  Register define(const Instruction& step) { return define(step, probe_.type); }
  Register whole(int number) { return wholes_.at(number + 1); }

  // An integer cannot come from the values.
  void write_preamble() {
    for (int i = 0; i < std::ssize(wholes_); ++i)
      wholes_[i] = define({.op = Op::kLiteral, .number = i - 1.0}, Type::kInteger);
    if (probe_.type == Type::kInteger) {
      inputs_ = {whole(-1), whole(2), whole(0), whole(0), whole(0)};
    } else {
      for (int i = 0; i < std::ssize(inputs_); ++i) inputs_[i] = define({.op = Op::kValue, .n = i});
    }
  }

  void add_results(Op op, Register value) {
    const Register capped = define({.op = Op::kMin, .a = value, .b = whole(1)});
    for (const Register result : {value, define({.op = Op::kMax, .a = capped, .b = whole(-1)})}) {
      program().results.push_back({std::string(info(op).name), result});
      probe_.ops.push_back(op);
    }
  }

  void write_arithmetic(const Operation& operation) {
    const auto input = [&](int i) { return i < operation.operands ? inputs_.at(i) : kNoRegister; };
    add_results(operation.op, define({.op = operation.op, .a = input(0), .b = input(1), .c = input(2)}));
  }

  // Copies hide that the parameters are fixed, so that the quantile itself is tried.
  void write_draw(const Operation& operation) {
    const Register a = define({.op = Op::kCopy, .a = inputs_[kParameter]});
    write_draw(operation, a, define({.op = Op::kCopy, .a = inputs_[kParameter + 1]}));
  }

  void write_draw(const Operation& operation, Register a, Register b) {
    program().code.push_back({.op = Op::kNext});
    add_results(operation.op, define({.op = operation.op,
                                      .a = operation.operands > 0 ? a : kNoRegister,
                                      .b = operation.operands > 1 ? b : kNoRegister,
                                      .n = kParameter}));
  }

  // A loop copies a, b and c into a writable table, and then a picks a cell.
  void write_table_lookup() {
    program().tables = {{.size = 3}, {.size = 3, .writable = true}};
    const Register counter =
        define({.op = Op::kLoop, .a = whole(0), .b = whole(2), .n = 3, .passes = 3}, Type::kInteger);
    program().code.push_back({.op = Op::kLeave, .a = whole(1)});
    const Register cell = define({.op = Op::kLoad, .a = counter, .n = 0});
    program().code.push_back({.op = Op::kStore, .a = counter, .b = cell, .n = 1});
    program().code.push_back({.op = Op::kEnd});
    const Register index = define({.op = Op::kIndex, .a = inputs_[0], .n = 3});
    add_results(Op::kIndex, index);
    add_results(Op::kLoad, define({.op = Op::kLoad, .a = index, .n = 1}));
  }

  Probe probe_;
  std::array<Register, 4> wholes_{};  // From -1 up.
  std::array<Register, kValues> inputs_{};
};

}  // namespace

std::vector<Probe> make_probes() {
  std::vector<Probe> probes;
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    for (const Type type : {Type::kVarying, Type::kUniform}) {
      probes.push_back(ProbeWriter(type, precision).write(awkward_cases(precision)));
    }
    probes.push_back(ProbeWriter(Type::kVarying, precision).write_fixed_draws(table_cases()));
  }
  probes.push_back(ProbeWriter(Type::kDouble, Precision::kDouble).write(whole_cases()));
  probes.push_back(ProbeWriter(Type::kInteger, Precision::kDouble).write({{0, 0, 0, 0, 0}}));
  return probes;
}

}  // namespace mcpi::model
