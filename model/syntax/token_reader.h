// The parser's place among the tokens, and its messages when the next one is wrong.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/syntax/lexer.h"
#include "model/syntax/text.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

class TokenReader {
 public:
  // One level of nesting, for as long as it lives.
  class Nested {
   public:
    explicit Nested(TokenReader& reader);
    ~Nested() { --reader_.nesting_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

   private:
    TokenReader& reader_;
  };

  explicit TokenReader(const Text& text) : text_(text) {}

  void start(Text::Part part);

  const Text& text() const { return text_; }
  const std::vector<std::string_view>& names() const { return names_; }

  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool at(std::string_view symbol) const { return peek().text == symbol; }
  bool accept(std::string_view symbol);
  void skip_separators();

  // These refuse anything else.
  const Token& expect(std::string_view symbol);
  void expect_closing(const Token& opening, std::string_view closing);
  Name expect_name();

  [[noreturn]] void refuse_next(std::string_view expected) const;

 private:
  const Text& text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, int> ids_;
};

}  // namespace mcpi::model
