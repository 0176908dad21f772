#include "model/derive/derived_reports.h"

#include <algorithm>

#include "core/error.h"
#include "model/derive/smooth_statistics.h"
#include "model/passes/passes.h"
#include "model/syntax/text.h"

namespace mcpi::model {
namespace {

void add_params(const std::vector<std::string>& names, std::span<const Trace::Param> params,
                std::vector<int>& found) {
  for (const std::string& name : names) {
    const auto is_named = [&](const Trace::Param& param) {
      return param.name == name || param.declared == name;
    };
    const bool is_all = name == "all" && std::ranges::none_of(params, is_named);
    if (!is_all && std::ranges::none_of(params, is_named))
      refuse("'{}' is no cell of a param; they count from 1, as in w[1] or m[1,2]. Or name the whole table",
             printable(name));
    for (int i = 0; i < std::ssize(params); ++i) {
      if ((is_all || is_named(params[i])) && std::ranges::count(found, i) == 0) found.push_back(i);
    }
  }
}

// A model's formulas, with fine or coarse steps and windows.
struct Side {
  Side(const Program& program, const Bases& bases, std::span<const double> learned, Columns& columns,
       bool is_coarse)
      : formulas(columns, is_coarse), statistics(program, bases, learned, formulas) {}

  MeanFormulas::Written write(Symbol formula, std::span<const int> order) {
    for (const int param : order) formula = formulas.derivative(formula, param);
    return formulas.write(formula);
  }

  MeanFormulas formulas;
  SmoothStatistics statistics;
};

std::vector<Report> subjects_in(const Program& program) {
  std::vector<Report> subjects;
  for (int i = 0; i < std::ssize(program.results); ++i) {
    if (program.results[i].shown) subjects.push_back(report_of(program.results[i].name, {.x = i}));
  }
  std::ranges::copy_if(program.reports, std::back_inserter(subjects), is_differentiated);
  return subjects;
}

bool is_in_a_window(const Column& column, const Bases& bases) {
  return std::ranges::any_of(bases.windows, [&](const auto& each) {
    return each.second.above == column.result || std::ranges::count(each.second.moments, column.result) > 0;
  });
}

// Sets the method and what the bound needs. Gives the last column that takes differences.
std::optional<Column> note_columns(std::span<const Column> taken, const Bases& bases, Columns& columns,
                                   Derivative& about) {
  std::optional<Column> differenced;
  for (const Column& column : taken) {
    if (is_in_a_window(column, bases)) {
      about.method = Derivative::Method::kSmoothed;
      if (column.across.empty()) about.in_window[columns.place_of(column)] = !column.along.empty();
    }
    about.has_stairs = about.has_stairs || columns.has_stairs(column);
    if (columns.may_jump(column)) about.jumping.push_back(columns.place_of(column));
    if (!column.across.empty()) differenced = column;
  }
  if (differenced) about.method = Derivative::Method::kDifferences;
  return differenced;
}

std::vector<Statistic> quantiles_in(const Report& report) {
  std::vector<Statistic> found;
  std::ranges::copy_if(report.statistics, std::back_inserter(found), [](const Statistic& each) {
    return each.kind == Statistic::Kind::kQuantile || each.kind == Statistic::Kind::kShortfall;
  });
  return found;
}

}  // namespace

std::vector<std::vector<int>> wanted_orders(const Source& source, std::span<const Trace::Param> params) {
  std::vector<int> first;
  std::vector<int> second;
  add_params(source.derivatives, params, first);
  add_params(source.second_derivatives, params, first);
  add_params(source.second_derivatives, params, second);
  if (second.size() > kMaxSecondDerivatives)
    refuse("second derivatives are asked in {} numbers, and the limit is {}", second.size(),
           kMaxSecondDerivatives);
  std::vector<std::vector<int>> orders;
  orders.reserve(first.size() + second.size() * second.size());
  for (const int param : first) orders.push_back({param});
  for (std::size_t i = 0; i < second.size(); ++i) {
    for (const int other : std::span(second).subspan(i)) orders.push_back({second[i], other});
  }
  return orders;
}

std::string derivative_name(std::string_view of, std::span<const int> order,
                            std::span<const Trace::Param> params) {
  if (order.empty()) return std::string(of);
  const std::string& first = params[order[0]].name;
  if (order.size() == 1) return fmt::format("d({})/d({})", of, first);
  if (order[0] == order[1]) return fmt::format("d2({})/d({})2", of, first);
  return fmt::format("d2({})/d({})d({})", of, first, params[order[1]].name);
}

std::vector<DerivedReport> derive_reports(const Program& program, const Bases& bases,
                                          std::span<const double> learned,
                                          std::span<const std::vector<int>> orders,
                                          std::span<const Trace::Param> params, Columns& columns) {
  const std::vector<Report> subjects = subjects_in(program);
  if (subjects.empty()) refuse("a histogram's bins have no derivatives, and the model has no other result");
  if (program.reply_size() + subjects.size() * orders.size() > kMaxResults)
    refuse("with its derivatives, the model has more than the limit of {} results", kMaxResults);

  Side fine(program, bases, learned, columns, false);
  Side coarse(program, bases, learned, columns, true);
  std::vector<DerivedReport> all;
  for (const Report& subject : subjects) {
    const Symbol formula = fine.statistics.formula_of(subject);
    const Symbol coarse_formula = coarse.statistics.formula_of(subject);
    for (const std::vector<int>& order : orders) {
      auto [report, taken] = fine.write(formula, order);
      Derivative about{.of = subject.name};
      for (const int param : order) about.params.push_back(params[param].name);
      std::optional<Column> differenced = note_columns(taken, bases, columns, about);
      if (about.method != Derivative::Method::kPathwise) {
        about.quantiles = quantiles_in(subject);
        report.coarse = {coarse.write(coarse_formula, order).report};
      }
      report.name = derivative_name(subject.name, order, params);
      report.is_own = false;
      report.derivative = std::move(about);
      all.push_back({std::move(report), std::move(differenced)});
    }
  }
  return all;
}

}  // namespace mcpi::model
