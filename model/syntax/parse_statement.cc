#include <array>
#include <cstdint>
#include <utility>

#include "model/syntax/parser.h"

namespace mcpi::model {
namespace {

constexpr auto kUpdates = std::to_array<std::pair<std::string_view, Op>>(
    {{"+=", Op::kAdd}, {"-=", Op::kSubtract}, {"*=", Op::kMultiply}, {"/=", Op::kDivide}});

// What a statement stands inside.
struct Surroundings {
  bool braces = false;
  bool loop = false;
  bool function = false;
};

class StatementParser {
 public:
  explicit StatementParser(TokenReader& tokens) : tokens_(tokens) {}

  // Up to the end of the text, or to the closing brace.
  void parse_block(std::vector<Statement>& statements, Surroundings inside) {
    const auto at_end = [&] { return tokens_.at(Token::Kind::kEnd) || (inside.braces && tokens_.at("}")); };
    for (tokens_.skip_separators(); !at_end(); tokens_.skip_separators()) {
      statements.push_back(statement(inside));
      if (at_end() || tokens_.at(Token::Kind::kSeparator) || tokens_.previous().text == "}") continue;
      if (tokens_.at(":"))
        refuse_here(
            "a range belongs in 'over x = 0:1' or in a loop; for a table of 1 to n, write cumsum(zeros(n) + "
            "1)");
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

  [[noreturn]] void refuse_here(std::string_view message) const {
    tokens_.text().refuse(tokens_.peek().where, "{}", message);
  }

  Statement statement(Surroundings inside) {
    check_place(inside);
    const int where = tokens_.peek().where;
    if (tokens_.accept("over")) return variable(where);
    if (tokens_.accept("param")) return parameter(Kind::kParam, where);
    if (tokens_.accept("const")) return parameter(Kind::kConst, where);
    if (tokens_.accept("def")) return function(where);
    if (tokens_.accept("out")) return result(Kind::kOut, where);
    if (tokens_.accept("report")) return result(Kind::kReport, where);
    if (tokens_.accept("for")) return for_loop(where, inside);
    if (tokens_.accept("while")) return while_loop(where, inside);
    if (tokens_.accept("break")) return {.kind = Kind::kBreak, .where = where};
    if (at_branch()) return branch(inside);
    if (at_call("assert")) return call(Kind::kAssert, "'assert' takes one condition");
    if (at_call("log_weight")) return call(Kind::kLogWeight, "'log_weight' takes one number");
    return assignment_or_expression(where);
  }

  void check_place(Surroundings inside) const {
    const Token& first = tokens_.peek();
    const Text& text = tokens_.text();
    if (inside.braces &&
        (tokens_.at("over") || tokens_.at("param") || tokens_.at("const") || tokens_.at("def")))
      text.refuse(first.where, "'{}' belongs outside loops, 'if' and functions", first.text);
    if (inside.function && (tokens_.at("out") || tokens_.at("report")))
      text.refuse(first.where, "'{}' belongs outside functions; give the value back, and name it there",
                  first.text);
    if (!inside.loop && tokens_.at("break")) refuse_here("'break' belongs in a loop");
    if (tokens_.at("else")) refuse_here("this 'else' follows no 'if c { ... }'");
    if (tokens_.at("=")) refuse_here("a formula needs no '=' before it");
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

  Statement result(Kind kind, int where) {
    const Token& after = tokens_.peek(1);
    const bool is_bare = after.kind == Token::Kind::kEnd || after.kind == Token::Kind::kSeparator ||
                         after.text == "," || after.text == "}";
    if (tokens_.at(Token::Kind::kName) && is_bare) {
      refuse_here(fmt::format("each result has a name and a value, as in '{0} {1} = {1}'",
                              tokens_.previous().text, tokens_.peek().text));
    }
    return with_value(head(kind, where));
  }

  Statement parameter(Kind kind, int where) {
    Statement start{.kind = kind, .where = where, .name = tokens_.expect_name()};
    if (kind == Kind::kParam && tokens_.accept("[")) {
      start.kind = tokens_.accept(",") ? Kind::kMatrixData : Kind::kData;
      tokens_.expect("]");
      return start;
    }
    tokens_.expect("=");
    return with_value(std::move(start));
  }

  // { block }
  std::vector<Statement> body(Surroundings inside) {
    if (tokens_.at(":")) refuse_here("a body goes in braces, { ... }, with no ':' before it");
    if (tokens_.at("=")) refuse_here("to compare, write '=='");
    tokens_.skip_separators();
    const Token& opening = tokens_.expect("{");
    std::vector<Statement> statements;
    inside.braces = true;
    parse_block(statements, inside);
    tokens_.expect_closing(opening, "}");
    return statements;
  }

  Statement for_loop(int where, Surroundings inside) {
    const TokenReader::Nested nested(tokens_);
    if (tokens_.at("(") || tokens_.peek(1).text == "=")
      refuse_here("a loop is written as for i in 1:n { ... }");
    Statement all{.kind = Kind::kFor, .where = where, .name = tokens_.expect_name()};
    tokens_.expect("in");
    if (tokens_.at("range") && tokens_.peek(1).text == "(")
      refuse_here("a range is written 1:n, with both ends");
    all.operands = parse_range(tokens_);
    inside.loop = true;
    all.body = body(inside);
    return all;
  }

  Statement while_loop(int where, Surroundings inside) {
    const TokenReader::Nested nested(tokens_);
    Statement all = with_value({.kind = Kind::kWhile, .where = where});
    if (tokens_.at("=")) refuse_here("to compare, write '=='");
    if (!tokens_.accept("limit"))
      refuse_here("a 'while' states the most passes that it may need, as in while c limit 1000 { ... }");
    all.operands.push_back(parse_expression(tokens_));
    inside.loop = true;
    all.body = body(inside);
    return all;
  }

  // `if` is also a function, and may be the user's own name. Neither can be followed by a word or lead to a
  // brace.
  bool at_branch() const {
    if (!tokens_.at("if")) return false;
    const Token& next = tokens_.peek(1);
    if (next.kind == Token::Kind::kName || next.kind == Token::Kind::kNumber || next.text == "not")
      return true;
    std::size_t ahead = 1;
    while (!ends_a_line(tokens_.peek(ahead))) ++ahead;
    return tokens_.peek(past_separators(ahead)).text == "{";
  }

  static bool ends_a_line(const Token& token) {
    return token.kind == Token::Kind::kSeparator || token.kind == Token::Kind::kEnd || token.text == "{" ||
           token.text == "}";
  }

  std::size_t past_separators(std::size_t ahead) const {
    while (tokens_.peek(ahead).kind == Token::Kind::kSeparator) ++ahead;
    return ahead;
  }

  Statement branch(Surroundings inside) {
    const TokenReader::Nested nested(tokens_);
    Statement all = with_value({.kind = Kind::kIf, .where = tokens_.take().where});
    all.body = body(inside);
    if (tokens_.peek(past_separators(0)).text != "else") return all;
    tokens_.skip_separators();
    tokens_.take();
    if (tokens_.at("if")) {
      all.otherwise.push_back(branch(inside));
    } else {
      all.otherwise = body(inside);
    }
    return all;
  }

  bool at_call(std::string_view name) const { return tokens_.at(name) && tokens_.peek(1).text == "("; }

  Statement call(Kind kind, std::string_view usage) {
    Statement all{.kind = kind, .where = tokens_.take().where, .operands = parse_bracketed(tokens_)};
    if (all.operands.size() != 1) tokens_.text().refuse(all.where, "{}", usage);
    return all;
  }

  Statement function(int where) {
    Statement all{.kind = Kind::kDef, .where = where, .name = tokens_.expect_name()};
    const Token& opening = tokens_.expect("(");
    while (!tokens_.at(")")) {
      all.parameters.push_back(tokens_.expect_name());
      if (!tokens_.accept(",")) break;
    }
    if (tokens_.at("=")) refuse_here("a function's arguments have no defaults");
    tokens_.expect_closing(opening, ")");

    tokens_.begin_function(all.name);
    if (tokens_.accept("=")) {
      all.operands.push_back(parse_expression(tokens_));
    } else {
      all.body = body({.function = true});
      if (all.body.empty() || all.body.back().kind != Kind::kExpression) {
        tokens_.text().refuse(
            tokens_.previous().where,
            "a function ends with its value, on a line of its own outside any 'if' or loop");
      }
      all.operands = std::move(all.body.back().operands);
      all.body.pop_back();
    }
    tokens_.end_function();
    return all;
  }

  Statement assignment_or_expression(int where) {
    const Token& second = tokens_.peek(1);
    const bool arrow =
        second.text == "<" && tokens_.peek(2).text == "-" && tokens_.peek(2).where == second.where + 1;
    Expression left = parse_expression(tokens_);
    Statement all{.kind = Kind::kExpression, .where = where};
    for (const auto& [symbol, op] : kUpdates) {
      if (tokens_.at(symbol)) all.update = {.op = op, .where = tokens_.peek().where};
    }
    if (!all.update && !tokens_.at("=")) {
      // As the last line it is a comparison with a negative number.
      const Token& next = tokens_.peek(past_separators(0));
      if (arrow && next.kind != Token::Kind::kEnd && next.text != "}")
        tokens_.text().refuse(second.where, "to set a variable, write '='");
      all.operands.push_back(std::move(left));
      return all;
    }
    if (left.kind == Expression::Kind::kPick) refuse_here("a matrix's cell is set as m[i, j] = x");
    if (left.kind != Expression::Kind::kName && left.kind != Expression::Kind::kElement)
      refuse_here("only a variable or a table's cell can be set; to compare, write '=='");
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
      parser.parse_block(syntax.statements, {});
    } else {
      syntax.statements.push_back(parser.variable(part.begin));
      if (!tokens.at(Token::Kind::kEnd)) tokens.refuse_next("the end of the variable");
    }
  }
  syntax.names = tokens.names();
  return syntax;
}

}  // namespace mcpi::model
