// The parser's place among the tokens, and its messages when the next one is wrong.
#pragma once

#include <optional>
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
  const Token& previous() const { return tokens_[next_ - 1]; }
  const Token& take();
  bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool at(std::string_view symbol) const { return peek().text == symbol; }
  bool accept(std::string_view symbol);
  void skip_separators();

  // These refuse anything else.
  const Token& expect(std::string_view symbol);
  void expect_closing(const Token& opening, std::string_view closing);
  Name expect_name();

  // A call of the user's function is as deep as its body would be in that place, and it may not call itself.
  void begin_function(const Name& name);
  void end_function();
  void note_call(const Name& name);

  [[noreturn]] void refuse_next(std::string_view expected) const;

 private:
  void reach(int nesting, int where);

  const Text& text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int nesting_ = 0;
  int deepest_ = 0;                               // Since the latest function began.
  std::optional<Name> function_;                  // The one being read.
  std::unordered_map<int, int> function_depths_;  // By the name's id.
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, int> ids_;
};

}  // namespace mcpi::model
