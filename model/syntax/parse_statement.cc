#include <array>
#include <utility>

#include "model/syntax/parser.h"

namespace mcpi::model {
namespace {

constexpr auto kUpdates = std::to_array<std::pair<std::string_view, Op>>(
    {{"+=", Op::kAdd}, {"-=", Op::kSubtract}, {"*=", Op::kMultiply}, {"/=", Op::kDivide}});

class StatementParser {
 public:
  explicit StatementParser(TokenReader& tokens) : tokens_(tokens) {}

  // Up to the end of the text, or of the loop's body.
  void parse_block(std::vector<Statement>& statements, bool in_loop) {
    const auto at_end = [&] { return tokens_.at(Token::Kind::kEnd) || (in_loop && tokens_.at("}")); };
    for (tokens_.skip_separators(); !at_end(); tokens_.skip_separators()) {
      statements.push_back(statement(in_loop));
      if (at_end() || tokens_.at(Token::Kind::kSeparator) || statements.back().kind == Kind::kFor) continue;
      if (tokens_.at(":"))
        tokens_.text().refuse(tokens_.peek().where, "a range belongs in 'over x = 0:1' or in a loop");
      tokens_.refuse_next("an operator or the end of the statement");
    }
  }

  // What follows `over`.
  Statement variable(int where) {
    Statement over = head(Kind::kOver, where);
    over.operands = parse_range(tokens_);
    return over;
  }

 private:
  using Kind = Statement::Kind;

  Statement statement(bool in_loop) {
    const Token& first = tokens_.peek();
    if (in_loop && (tokens_.at("over") || tokens_.at("param") || tokens_.at("const"))) {
      tokens_.text().refuse(first.where, "'{}' belongs outside loops", first.text);
    }
    if (tokens_.accept("over")) return variable(first.where);
    if (tokens_.accept("param")) return parameter(Kind::kParam, first.where);
    if (tokens_.accept("const")) return parameter(Kind::kConst, first.where);
    if (tokens_.accept("out")) return with_value(head(Kind::kOut, first.where));
    if (tokens_.accept("report")) return with_value(head(Kind::kReport, first.where));
    if (tokens_.accept("for")) return loop(first.where);
    return assignment_or_expression(first.where);
  }

  // name[indices] =
  Statement head(Kind kind, int where) {
    Statement start{.kind = kind, .where = where, .name = tokens_.expect_name()};
    if (tokens_.at("[")) start.indices = parse_bracketed(tokens_);
    tokens_.expect("=");
    return start;
  }

  Statement with_value(Statement start) {
    start.operands.push_back(parse_expression(tokens_));
    return start;
  }

  Statement parameter(Kind kind, int where) {
    Statement start{.kind = kind, .where = where, .name = tokens_.expect_name()};
    if (kind == Kind::kParam && tokens_.accept("[")) {
      tokens_.expect("]");
      start.kind = Kind::kData;
      return start;
    }
    tokens_.expect("=");
    return with_value(std::move(start));
  }

  Statement loop(int where) {
    const TokenReader::Nested nested(tokens_);
    Statement all{.kind = Kind::kFor, .where = where, .name = tokens_.expect_name()};
    tokens_.expect("in");
    all.operands = parse_range(tokens_);
    tokens_.skip_separators();
    const Token& opening = tokens_.expect("{");
    parse_block(all.body, true);
    tokens_.expect_closing(opening, "}");
    return all;
  }

  Statement assignment_or_expression(int where) {
    Expression left = parse_expression(tokens_);
    Statement all{.kind = Kind::kExpression, .where = where};
    for (const auto& [symbol, op] : kUpdates) {
      if (tokens_.at(symbol)) all.update = {.op = op, .where = tokens_.peek().where};
    }
    if (!all.update && !tokens_.at("=")) {
      all.operands.push_back(std::move(left));
      return all;
    }
    if (left.kind != Expression::Kind::kName && left.kind != Expression::Kind::kElement) {
      tokens_.text().refuse(tokens_.peek().where,
                            "only a variable or a table's cell can be set; to compare, write '=='");
    }
    tokens_.take();
    all.kind = Kind::kAssign;
    all.name = left.name;
    all.indices = std::move(left.operands);
    return with_value(std::move(all));
  }

  TokenReader& tokens_;
};

}  // namespace

Syntax parse(const Text& text) {
  Syntax syntax;
  TokenReader tokens(text);
  StatementParser parser(tokens);
  for (const Text::Part& part : text.parts()) {
    tokens.start(part);
    if (&part == &text.parts().back()) {
      parser.parse_block(syntax.statements, false);
    } else {
      syntax.statements.push_back(parser.variable(part.begin));
      if (!tokens.at(Token::Kind::kEnd)) tokens.refuse_next("the end of the variable");
    }
  }
  syntax.names = tokens.names();
  return syntax;
}

}  // namespace mcpi::model
