#include "model/lower/block.h"

#include <algorithm>
#include <cmath>

#include "model/ir/arithmetic.h"
#include "model/lower/tables.h"

namespace mcpi::model {
namespace {

// Whether a `break` among the statements would leave the loop that they are the body of.
bool has_break(std::span<const Statement> statements) {
  return std::ranges::any_of(statements, [](const Statement& statement) {
    return statement.kind == Statement::Kind::kBreak ||
           (statement.kind == Statement::Kind::kIf &&
            (has_break(statement.body) || has_break(statement.otherwise)));
  });
}

}  // namespace

bool has_out_in_loop(std::span<const Statement> statements, bool in_loop) {
  return std::ranges::any_of(statements, [in_loop](const Statement& statement) {
    return (in_loop && statement.kind == Statement::Kind::kOut) ||
           has_out_in_loop(statement.body, in_loop || statement.kind == Statement::Kind::kFor) ||
           has_out_in_loop(statement.otherwise, in_loop);
  });
}

void Block::lower(std::span<const Statement> statements) {
  for (const Statement& statement : statements) lower(statement);
}

void Block::lower(const Statement& statement) {
  using Kind = Statement::Kind;
  workspace_.at(statement.where).spend(1);
  switch (statement.kind) {
    case Kind::kAssign: assign(statement); break;
    case Kind::kIf: branch(statement); break;
    case Kind::kFor: for_loop(statement); break;
    case Kind::kWhile: while_loop(statement); break;
    case Kind::kBreak: guards_.leave(); break;
    case Kind::kAssert: {
      const Value holds = condition(statement.operands[0]);
      workspace_.at(statement.where);
      guards_.demand(holds, "this assertion is false");
      break;
    }
    case Kind::kLogWeight: weigh(statement); break;
    case Kind::kOut: results_->add_out(statement); break;
    case Kind::kReport: results_->add_report(statement); break;
    case Kind::kExpression:
      expressions_.evaluate(statement.operands[0]);
      workspace_.at(statement.where)
          .refuse(
              "this value is not used; to make it a result, write 'out name = ...', or to continue the line "
              "above, put both in brackets");
    case Kind::kParam:
    case Kind::kConst:
    case Kind::kData:
    case Kind::kMatrixData:
    case Kind::kOver:
    case Kind::kDef: break;  // The parser leaves these to the top level.
  }
}

// In it, `i <= n and a[i] > 0` keeps its index in range.
Value Block::condition(const Expression& expression) {
  const Guards::Guard guard(guards_, Guards::Kind::kBlock);
  return expressions_.number(expression);
}

void Block::weigh(const Statement& statement) {
  if (builder_.use() == Builder::Use::kFormula) workspace_.refuse("a report cannot weigh samples");
  const Expression& operand = statement.operands[0];
  if (operand.kind == Expression::Kind::kChain && info(operand.operators[0].op).is_comparison)
    workspace_.refuse(
        "this adds 0 or 1 to a logarithm; to keep only the samples where c holds, write log_weight(log(c))");
  const Value term = expressions_.number(operand);
  workspace_.at(statement.where);
  guards_.weigh(term);
}

// A name that both sides set, in one shape, lives on.
void Block::branch(const Statement& statement) {
  const Value holds = condition(statement.operands[0]);
  const std::map<int, Binding> yes = side(holds, false, statement.body);
  const std::map<int, Binding> no = side(holds, true, statement.otherwise);
  for (const auto& [id, first] : yes) {
    const auto second = no.find(id);
    if (second == no.end()) continue;
    workspace_.at(statement.where);
    if (first.shape() != second->second.shape()) continue;
    define(id, cellwise(builder_, {{holds}, Term(first), Term(second->second)},
                        [&b = builder_](auto x) { return b.select(x[0], x[1], x[2]); }));
  }
}

std::map<int, Binding> Block::side(Value condition, bool negated, std::span<const Statement> statements) {
  const Guards::Guard guard(guards_, Guards::Kind::kBlock, condition, negated);
  const Scope::Inner inner(scope_, "one side of an 'if'");
  lower(statements);
  return inner.own_names();
}

void Block::for_loop(const Statement& statement) {
  Value running = constant(1);
  workspace_.spend(statement.body.size() / 8);
  const bool may_leave = has_break(statement.body);
  expressions_.lower({
      .counter = &statement.name,
      .first = expressions_.loop_bound(statement.operands[0]),
      .last = expressions_.loop_bound(statement.operands[1]),
      .where = statement.operands[0].where,
      .survey = [&](Footprint& footprint) { footprint.add(statement.body); },
      .body = [&] { lower(statement.body); },
      .totals =
          [&](const Footprint& footprint) {
            return results_ ? results_->places(footprint.outs) : std::vector<Value*>();
          },
      .keeps_results = results_ != nullptr && results_->are_listed(),
      .running = may_leave ? &running : nullptr,
      .skips_passes = may_leave && !has_out_in_loop(statement.body, true),
  });
}

void Block::while_loop(const Statement& statement) {
  const Expression& test = statement.operands[0];
  const double limit = expressions_.constant_number(statement.operands[1], "a loop's limit").number;
  if (std::isnan(checked_index(limit, kMaxLoopBound)))
    workspace_.refuse("this limit is {}, but must be a whole number from 1 to {}", limit, kMaxLoopBound);

  Value running = condition(test);
  const auto survey = [&](Footprint& footprint) {
    footprint.add(statement.body);
    footprint.add(test);
    if (footprint.names_results) {
      workspace_.at(statement.where)
          .refuse(
              "every sample has the same results, so a 'while' cannot name any; fill a table, and name that");
    }
  };
  const auto pass = [&] {
    {
      const Scope::Inner body(scope_, "a loop");
      lower(statement.body);
    }
    const Value again = condition(test);
    guards_.running() = builder_.select(guards_.running(), again, constant(0));
  };
  expressions_.lower({.first = constant(1),
                      .last = constant(limit),
                      .where = statement.where,
                      .survey = survey,
                      .body = pass,
                      .totals = [](const Footprint&) { return std::vector<Value*>(); },
                      .running = &running});
  workspace_.at(statement.where);
  guards_.demand(
      builder_.apply(Op::kEqual, running, constant(0)),
      fmt::format("this loop's condition is still true after its limit of {:.0f} passes; raise the limit",
                  limit));
}

}  // namespace mcpi::model
