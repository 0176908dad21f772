#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "model/syntax/habits.h"
#include "model/syntax/parser.h"

namespace mcpi::model {
namespace {

// From the loosest to the tightest.
enum class Level : std::uint8_t { kComparison, kSum, kProduct };

struct Infix {
  std::string_view symbol;
  Level level;
  Op op;
  bool swapped = false;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"<", Level::kComparison, Op::kLess},
    {"<=", Level::kComparison, Op::kLessEqual},
    {">", Level::kComparison, Op::kLess, true},
    {">=", Level::kComparison, Op::kLessEqual, true},
    {"==", Level::kComparison, Op::kEqual},
    {"!=", Level::kComparison, Op::kNotEqual},
    {"+", Level::kSum, Op::kAdd},
    {"-", Level::kSum, Op::kSubtract},
    {"*", Level::kProduct, Op::kMultiply},
    {"/", Level::kProduct, Op::kDivide},
    {"@", Level::kProduct, Op::kMultiply},
});

Expression around(Expression::Kind kind, int where, Expression operand) {
  Expression outer{.kind = kind, .where = where};
  outer.operands.push_back(std::move(operand));
  return outer;
}

[[noreturn]] void refuse_slice(const TokenReader& tokens) {
  tokens.text().refuse(tokens.peek().where,
                       "an index is one number; take a row as m[i], a column as transpose(m)[j], and part of "
                       "a table in a loop, as in sum(i in 2:5, a[i])");
}

class ExpressionParser {
 public:
  explicit ExpressionParser(TokenReader& tokens) : tokens_(tokens) {}

  Expression disjunction() {
    const TokenReader::Nested nested(tokens_);
    return logical(Kind::kOr, "or", &ExpressionParser::conjunction);
  }

 private:
  using Kind = Expression::Kind;

  Expression conjunction() { return logical(Kind::kAnd, "and", &ExpressionParser::negation); }

  Expression logical(Kind kind, std::string_view word, Expression (ExpressionParser::*operand)()) {
    const int where = tokens_.peek().where;
    Expression first = (this->*operand)();
    if (!tokens_.at(word)) return first;
    Expression all = around(kind, where, std::move(first));
    while (tokens_.accept(word)) all.operands.push_back((this->*operand)());
    return all;
  }

  Expression negation() {
    const int where = tokens_.peek().where;
    if (!tokens_.accept("not")) return chain(Level::kComparison);
    const TokenReader::Nested nested(tokens_);
    return around(Kind::kNot, where, negation());
  }

  const Infix* next_infix(Level level) const {
    const auto* found = std::ranges::find_if(
        kInfixes, [&](const Infix& infix) { return infix.level == level && tokens_.at(infix.symbol); });
    return found == kInfixes.end() ? nullptr : found;
  }

  Expression link(Level level) {
    if (level == Level::kProduct) return signed_power();
    return chain(level == Level::kComparison ? Level::kSum : Level::kProduct);
  }

  Expression chain(Level level) {
    const int where = tokens_.peek().where;
    Expression first = link(level);
    if (next_infix(level) == nullptr) return first;
    Expression all = around(Kind::kChain, where, std::move(first));
    while (const Infix* infix = next_infix(level)) {
      if (level == Level::kComparison && !all.operators.empty()) {
        tokens_.text().refuse(tokens_.peek().where, "comparisons do not chain; write 'a < b and b < c'");
      }
      all.operators.push_back({infix->op, infix->swapped, tokens_.take().where, infix->symbol == "@"});
      all.operands.push_back(link(level));
    }
    return all;
  }

  // -x^2 is -(x^2), and x^-y^z is x^(-(y^z)).
  Expression signed_power() {
    const int where = tokens_.peek().where;
    if (tokens_.at("-") || tokens_.at("+")) {
      const TokenReader::Nested nested(tokens_);
      return tokens_.take().text == "-" ? around(Kind::kNegate, where, signed_power()) : signed_power();
    }
    Expression base = picked(primary());
    refuse_juxtaposition(base);
    if (!tokens_.at("^") && !tokens_.at("**")) return base;
    const TokenReader::Nested nested(tokens_);
    Expression power = around(Kind::kChain, where, std::move(base));
    power.operators.push_back({.op = Op::kPow, .where = tokens_.take().where});
    power.operands.push_back(signed_power());
    return power;
  }

  void refuse_juxtaposition(const Expression& left) const {
    const Token& next = tokens_.peek();
    const Text& text = tokens_.text();
    if (next.starts_line) return;
    if (tokens_.at("limit")) return;  // A while's condition ends there.
    if (left.kind == Kind::kName && (tokens_.at(Token::Kind::kName) || tokens_.at(Token::Kind::kNumber))) {
      const std::string_view word = left.name.text;
      if (word == "if") text.refuse(left.where, "in an expression, 'if' is a function: if(condition, a, b)");
      if (word == "return") text.refuse(left.where, "a function's value is its last line, with no 'return'");
      if (word == "assert") text.refuse(left.where, "the condition goes in brackets: assert(condition)");
      if (const auto meant = foreign_name(word))
        text.refuse(left.where, "for '{}', write '{}'", word, *meant);
    }
    if (tokens_.at("if"))
      text.refuse(next.where, "in an expression, 'if' is a function: if(condition, a, b)");
    if (tokens_.at(Token::Kind::kName) || tokens_.at(Token::Kind::kNumber) || tokens_.at("(")) {
      text.refuse(next.where, "an operator or a comma is missing before '{}'; to multiply, write '*'",
                  printable(next.text));
    }
  }

  Expression picked(Expression table) {
    if (table.kind == Kind::kNumber || !tokens_.at("[") || tokens_.peek().starts_line) return table;
    const TokenReader::Nested nested(tokens_);
    const int where = table.where;
    Expression pick = around(Kind::kPick, where, std::move(table));
    std::ranges::move(parse_bracketed(tokens_), std::back_inserter(pick.operands));
    return picked(std::move(pick));
  }

  Expression primary() {
    const Token& first = tokens_.peek();
    if (tokens_.at(Token::Kind::kNumber))
      return {.kind = Kind::kNumber, .where = first.where, .number = tokens_.take().number};
    if (tokens_.at(Token::Kind::kName)) return named();
    if (tokens_.at("["))
      return {.kind = Kind::kList, .where = first.where, .operands = parse_bracketed(tokens_)};
    if (!tokens_.accept("(")) tokens_.refuse_next("a value");
    Expression inner = disjunction();
    tokens_.expect_closing(first, ")");
    return inner;
  }

  Expression named() {
    const Name name = tokens_.expect_name();
    if (!tokens_.at("(") && !tokens_.at("[")) return {.kind = Kind::kName, .where = name.where, .name = name};
    const bool call = tokens_.at("(");
    if (call && (name.text == "sum" || name.text == "prod") && tokens_.peek(2).text == "in")
      return reduction(name);
    if (call) tokens_.note_call(name);
    return {.kind = call ? Kind::kCall : Kind::kElement,
            .where = name.where,
            .name = name,
            .operands = parse_bracketed(tokens_)};
  }

  Expression reduction(const Name& function) {
    const Token& opening = tokens_.take();
    Expression all{.kind = Kind::kReduce, .where = function.where, .name = tokens_.expect_name()};
    all.operators.push_back(
        {.op = function.text == "sum" ? Op::kAdd : Op::kMultiply, .where = function.where});
    tokens_.expect("in");
    all.operands = parse_range(tokens_);
    tokens_.expect(",");
    all.operands.push_back(disjunction());
    tokens_.expect_closing(opening, ")");
    return all;
  }

  TokenReader& tokens_;
};

}  // namespace

Expression parse_expression(TokenReader& tokens) { return ExpressionParser(tokens).disjunction(); }

std::vector<Expression> parse_bracketed(TokenReader& tokens) {
  const Token& opening = tokens.take();
  const std::string_view closing = opening.text == "(" ? ")" : "]";
  std::vector<Expression> list;
  while (!tokens.at(closing) && !tokens.at(Token::Kind::kEnd)) {
    if (closing == "]" && tokens.at(":")) refuse_slice(tokens);
    list.push_back(parse_expression(tokens));
    if (!tokens.accept(",")) break;
  }
  if (closing == "]" && tokens.at(":")) refuse_slice(tokens);
  if (closing == "]" && tokens.at(";"))
    tokens.text().refuse(tokens.peek().where, "a matrix is written [[1, 2], [3, 4]]");
  tokens.expect_closing(opening, closing);
  if (list.empty() && closing == "]") tokens.text().refuse(opening.where, "these brackets are empty");
  return list;
}

std::vector<Expression> parse_range(TokenReader& tokens) {
  std::vector<Expression> bounds;
  bounds.push_back(parse_expression(tokens));
  if (!tokens.accept(":")) tokens.refuse_next("':' between the two ends of a range");
  bounds.push_back(parse_expression(tokens));
  return bounds;
}

}  // namespace mcpi::model
