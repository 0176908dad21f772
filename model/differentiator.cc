#include "model/differentiator.h"

#include <set>

#include "core/error.h"
#include "model/derive/dependences.h"
#include "model/passes/ranges.h"
#include "model/syntax/parser.h"

namespace mcpi::model {
namespace {

// Each point is compiled apart, for its values.
constexpr std::size_t kMostPoints = 256;
constexpr std::int64_t kMostWork = 10 * std::int64_t{kMaxCheckingSteps};

template <class Work>
auto within_limits(Work work) try {
  return work();
} catch (const Mistake& mistake) {
  refuse("with its derivatives, {}; ask for fewer", mistake.what());
}

// Without what a param may change and no back end sees.
std::string code_listing(Program program) {
  program.reports.clear();
  program.histograms.clear();
  return listing(program);
}

// A slope is often the same in every sample, though it passes through a table or a choice. Only as a constant
// is it known to be exact.
void fix_constants(Program& program, std::size_t first, Workspace& workspace) {
  const std::vector<ValueRange> ranges = result_ranges(program, workspace.values());
  std::vector<Value> cells;
  for (std::size_t i = first; i < ranges.size(); ++i) {
    Result& result = program.results[i];
    if (result.constant || ranges[i].low != ranges[i].high || !std::isfinite(ranges[i].low)) continue;
    result = {result.name,
              kNoRegister,
              static_cast<int>(program.tables.size()),
              static_cast<int>(cells.size()),
              true,
              false,
              false};
    cells.push_back(constant(ranges[i].low));
  }
  if (cells.empty()) return;
  program.tables.push_back({.size = static_cast<int>(cells.size()), .offset = program.values});
  for (const Value cell : cells) program.values = workspace.add_value(cell) + 1;
  run_passes({prune}, program, workspace);
}

}  // namespace

Differentiator::Differentiator(Source source, Aim aim, Method method, Precision precision,
                               std::span<const double> learned)
    : source_(std::move(source)),
      aim_(aim),
      method_(std::move(method)),
      precision_(precision),
      learned_(learned.begin(), learned.end()),
      text_(source_.variables, source_.text),
      syntax_(parse(text_)) {
  Bases bases;
  program_ = write_bases({}, bases, workspace_);
  bases_end_ = static_cast<int>(program_.results.size());
  within_limits([&] {
    const Dependences found(program_, workspace_, Dependences::On::kParams);
    std::vector<Dependence> dependences;
    dependences.reserve(program_.results.size());
    for (const Result& result : program_.results) dependences.push_back(found.of(result));
    columns_ = Columns(std::move(dependences), bases.first);
    reports_ =
        derive_reports(program_, bases, learned_, wanted_orders(source_, params()), params(), columns_);
    plan_gauges(program_, bases);
    plan_tangents();
    write_tangents(program_, workspace_);
  });
  listing_ = code_listing(program_);
  work_ = static_cast<std::int64_t>(workspace_.spent_in_all()) + 4 * program_.cost;
}

Program Differentiator::write_bases(const Nudges& nudges, Bases& bases, Workspace& workspace) const {
  return refusing(text_, [&] {
    Program program = write_draft(source_, syntax_, aim_, workspace, nudges);
    finish_draft(program, method_, precision_, workspace);
    return add_bases(program, bases, workspace);
  });
}

// A window's bell is narrower than what its mean bends over, so it is no guide.
void Differentiator::plan_gauges(const Program& program, const Bases& bases) {
  std::set<int> bells;
  for (const auto& [key, window] : bases.windows) bells.insert(window.moments.begin(), window.moments.end());
  for (const Column& column : std::vector(columns_.wanted())) {
    if (column.across.size() != 1 || column.is_coarse || bells.contains(column.result)) continue;
    gauges_.push_back({column.across[0], columns_.place_of({column.result, column.along}),
                       columns_.place_of(column),
                       columns_.place_of({column.result, column.along, column.across, true}),
                       program.results[column.result].shown && column.along.empty()});
  }
}

void Differentiator::plan_tangents() {
  int next = bases_end_;
  for (std::size_t order = 0; order < tangents_.size(); ++order) {
    for (const Column& column : columns_.wanted()) {
      if (column.along.size() <= order) continue;
      const Tangent tangent{order == 0 ? column.result : place_along({column.result, {column.along[0]}}),
                            column.along[order]};
      if (!tangent_places_.try_emplace(tangent, next).second) continue;
      tangents_.at(order).push_back(tangent);
      ++next;
    }
  }
}

int Differentiator::place_along(const Column& column) const {
  int place = column.result;
  for (const int param : column.along) place = tangent_places_.at({place, param});
  return place;
}

void Differentiator::write_tangents(Program& program, Workspace& workspace) const {
  for (const std::vector<Tangent>& wanted : tangents_) {
    if (!wanted.empty()) program = add_tangents(program, wanted, workspace);
    run_passes({assign_types, prune}, program, workspace);
  }
}

std::optional<std::string> Differentiator::objection(int param, double nudge) const try {
  Workspace workspace;
  refusing(text_,
           [&] { return write_draft(source_, syntax_, aim_, workspace, {{params()[param].name, nudge}}); });
  return std::nullopt;
} catch (const Error& error) {
  return error.what();
}

std::vector<double> Differentiator::values_at(const Point& point, std::span<const learn::Step> steps) const {
  Nudges nudges;
  for (const auto& [param, multiple] : point.multiples)
    nudges[params()[param].name] = multiple * steps[param].size(point.is_wide);
  Workspace workspace;
  Bases bases;
  Program program = write_bases(nudges, bases, workspace);
  const bool is_alike = std::ssize(program.results) == bases_end_;
  if (is_alike) write_tangents(program, workspace);
  if (!is_alike || code_listing(std::move(program)) != listing_)
    refuse("a small change in '{}' changes the model's form, so it has no derivative here",
           nudges.begin()->first);
  return workspace.values();
}

Program Differentiator::with_columns(std::span<const learn::Step> steps, Workspace& workspace) const {
  std::vector<Difference> differences;
  std::map<Point, std::vector<double>> points;
  for (const Column& column : columns_.wanted()) {
    if (column.across.empty()) continue;
    differences.push_back({place_along(column), Stencil(column.across, steps, column.is_coarse)});
    for (const auto& [point, weight] : differences.back().stencil.weights) points[point];
  }
  const auto most = std::min(kMostPoints, static_cast<std::size_t>(kMostWork / work_));
  if (points.size() > most) {
    refuse(
        "its jumps need differences at {} other values of the params, and the limit for this model is {}; "
        "ask for fewer derivatives",
        points.size(), most);
  }
  for (auto& [point, values] : points) values = values_at(point, steps);
  Program program =
      differences.empty() ? program_ : add_differences(program_, differences, points, workspace);

  const std::vector<Result> made = std::move(program.results);
  program.results.assign(made.begin(), made.begin() + columns_.kept());
  for (std::size_t next = program_.results.size(); const Column& column : columns_.wanted()) {
    Result& result = program.results.emplace_back();
    if (column.result == Columns::kZero) {
      result.table = static_cast<int>(program.tables.size());
      program.tables.push_back({.size = 1, .offset = workspace.add_value(constant(0))});
    } else {
      std::vector<int> order = column.along;
      order.insert(order.end(), column.across.begin(), column.across.end());
      result = made[column.across.empty() ? place_along(column) : next++];
      result.name = derivative_name(made[column.result].name, order, params());
    }
    result.shown = false;
  }
  program.values = static_cast<int>(workspace.values().size());
  return program;
}

Model Differentiator::model(std::span<const learn::Step> steps) const {
  return within_limits([&] {
    Workspace traced = workspace_;
    Program program = with_columns(steps, traced);
    if (program.results.size() > kMaxResults)
      traced.refuse("the model needs more than the limit of {} results", kMaxResults);
    for (auto [report, differenced] : reports_) {
      if (differenced && report.derivative)
        report.derivative->step = steps[differenced->across.back()].size(differenced->across.size() > 1);
      program.reports.push_back(std::move(report));
    }

    std::vector<double> values = traced.values();
    std::ranges::copy(std::span(learned_).first(program.learned), values.begin() + program.first_learned);
    Workspace workspace(std::move(values));
    run_passes({assign_types, prune}, program, workspace);
    check_cost(program);
    fix_constants(program, columns_.kept(), workspace);
    return Model{std::move(program), workspace.values(), text_};
  });
}

}  // namespace mcpi::model
