#include "model/ir/program.h"

#include <fmt/core.h>

#include <array>
#include <iterator>

namespace mcpi::model {
namespace {

constexpr std::array kTypeNames = {"integer", "double", "uniform", "varying"};

std::string line_of(const Report& report) {
  std::string line = "report";
  for (const Statistic& each : report.statistics) {
    line += fmt::format(" {}", each.x);
    if (each.kind == Statistic::Kind::kMean) continue;
    line += fmt::format("({} {} {} {} {})", static_cast<int>(each.kind), each.y, each.share, each.histogram,
                        each.bin);
  }
  return line + '\n';
}

}  // namespace

std::string listing(const Program& program) {
  std::string text;
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "values {}\n", program.values);
  for (const Table& table : program.tables) {
    fmt::format_to(out, "table of {} at {}\n", table.size, table.writable ? -1 : table.offset);
  }
  for (const Instruction& step : program.code) {
    if (step.out != kNoRegister) {
      fmt::format_to(out, "{} r{} = ", kTypeNames.at(static_cast<std::size_t>(program.registers[step.out])),
                     step.out);
    }
    text += info(step.op).name;
    for (const Register operand : {step.a, step.b, step.c}) {
      if (operand != kNoRegister) fmt::format_to(out, " r{}", operand);
    }
    if (step.n != 0) fmt::format_to(out, " #{}", step.n);
    if (step.op == Op::kLiteral) fmt::format_to(out, " {}", step.number);
    text += '\n';
  }
  for (const Result& result : program.results) {
    if (result.table < 0) {
      fmt::format_to(out, "result r{}\n", result.value);
    } else {
      fmt::format_to(out, "result t{}[{}]\n", result.table, result.cell);
    }
  }
  for (const Report& report : program.reports) text += line_of(report);
  for (const Histogram& histogram : program.histograms) {
    const ValueRange range = histogram.range.value_or(ValueRange());
    fmt::format_to(out, "histogram {} {} {}\n", histogram.integrand, range.low, range.high);
  }
  return text;
}

}  // namespace mcpi::model
