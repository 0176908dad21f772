#include "model/derive/bases.h"

#include <numbers>

#include "model/ir/rewriter.h"
#include "model/ir/symbol.h"

namespace mcpi::model {
namespace {

class BaseWriter {
 public:
  BaseWriter(const Program& program, Bases& bases, Workspace& workspace)
      : old_(program),
        bases_(bases),
        rewriter_(program, workspace),
        b_(rewriter_.builder_at(program.code.back())),
        results_(program.results) {}

  Program run() && {
    for (const Instruction& step : old_.code) rewriter_.keep(step);
    for (const Report& report : old_.reports) {
      if (is_differentiated(report)) add_for(report);
    }
    Program program = std::move(rewriter_).finish();
    program.results = std::move(results_);
    return program;
  }

 private:
  int add_column(std::string name, Value value) {
    results_.push_back({.name = std::move(name), .value = b_.register_of(value), .shown = false});
    return static_cast<int>(results_.size()) - 1;
  }

  void add_for(const Report& report) {
    for (const Instruction& step : report.code) {
      if (step.op == Op::kValue) add_value(step.n);
    }
    for (const Statistic& each : report.statistics) {
      if (each.kind != Statistic::Kind::kQuantile && each.kind != Statistic::Kind::kShortfall) continue;
      if (each.traced_share >= 0) add_value(each.traced_share);
      for (const bool is_coarse : {false, true}) {
        const auto [entry, added] = bases_.windows.try_emplace({each.x, each.share, is_coarse});
        if (added) entry->second = window_about(each, is_coarse);
      }
    }
  }

  void add_value(int position) {
    const Value value = b_.workspace().value_at(position);
    if (value.is_traced() && !bases_.values.contains(position))
      bases_.values[position] = add_column("a number in a report", value);
  }

  Window window_about(const Statistic& quantile, bool is_coarse) {
    const Gathering& gathering = old_.gathering;
    const Gathering::Quantile& own = gathering.quantiles.at({quantile.x, quantile.share});
    const Symbol x(b_, value_of(b_, old_.results[quantile.x]));
    const Symbol centre(b_, b_.learned(own.window + Gathering::kMiddle));
    const Symbol width(b_, b_.learned(own.window + Gathering::kWidth));
    const Symbol u = (x - centre) * (1 / Window::stretch(is_coarse) / width) - Window::shift(is_coarse);
    const Symbol above = of(Op::kErfc, u * (-std::numbers::sqrt2 / 2)) * 0.5;
    const Symbol density = of(Op::kExp, u * u * -0.5) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);

    const Value weight = gathering.weight < 0 ? constant(1) : value_of(b_, old_.results[gathering.weight]);
    const std::string name = fmt::format("{} near its quantile", old_.results[quantile.x].name);
    const auto column = [&](Symbol each) { return add_column(name, b_.multiply(weight, each.value)); };
    return {column(above),
            column(u * above + density),
            {column(density), column(u * density), column(u * (u * density))}};
  }

  const Program& old_;
  Bases& bases_;
  Rewriter rewriter_;
  Builder& b_;
  std::vector<Result> results_;
};

}  // namespace

Program add_bases(const Program& program, Bases& bases, Workspace& workspace) {
  bases.first = static_cast<int>(program.results.size());
  return BaseWriter(program, bases, workspace).run();
}

}  // namespace mcpi::model
