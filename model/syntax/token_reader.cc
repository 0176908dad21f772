#include "model/syntax/token_reader.h"

#include <algorithm>

#include "model/limits.h"

namespace mcpi::model {

TokenReader::Nested::Nested(TokenReader& reader) : reader_(reader) {
  reader.reach(++reader.nesting_, reader.peek().where);
}

void TokenReader::reach(int nesting, int where) {
  deepest_ = std::max(deepest_, nesting);
  if (nesting > kMaxNesting) {
    text_.refuse(where, "this is nested deeper than the limit of {} levels{}", kMaxNesting,
                 nesting > nesting_ ? ", with the functions that it calls written out" : "");
  }
}

void TokenReader::begin_function(const Name& name) {
  if (function_depths_.contains(name.id))
    text_.refuse(name.where, "there is already a function '{}'", name.text);
  function_ = name;
  deepest_ = 0;
}

void TokenReader::end_function() {
  if (function_) function_depths_[function_->id] = deepest_;
  function_.reset();
}

void TokenReader::note_call(const Name& name) {
  if (function_ && function_->id == name.id)
    text_.refuse(name.where, "a function cannot call itself; write a loop, or give it another name");
  const auto found = function_depths_.find(name.id);
  if (found != function_depths_.end()) reach(nesting_ + found->second, name.where);
}

void TokenReader::start(Text::Part part) {
  tokens_ = tokenize(text_, part);
  next_ = 0;
}

const Token& TokenReader::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& TokenReader::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::kEnd) ++next_;
  return token;
}

bool TokenReader::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  take();
  return true;
}

void TokenReader::skip_separators() {
  while (at(Token::Kind::kSeparator)) take();
}

const Token& TokenReader::expect(std::string_view symbol) {
  if (!at(symbol)) refuse_next(fmt::format("'{}'", symbol));
  return take();
}

void TokenReader::expect_closing(const Token& opening, std::string_view closing) {
  if (!at(closing) && (at(Token::Kind::kEnd) || peek().starts_line)) {
    text_.refuse(opening.where, "this '{}' is not closed", opening.text);
  }
  expect(closing);
}

Name TokenReader::expect_name() {
  if (!at(Token::Kind::kName)) refuse_next("a name");
  const Token& token = take();
  const auto [entry, added] = ids_.try_emplace(token.text, static_cast<int>(names_.size()));
  if (added) names_.push_back(token.text);
  return {token.text, entry->second, token.where};
}

void TokenReader::refuse_next(std::string_view expected) const {
  const Token& found = peek();
  if (at(Token::Kind::kEnd)) text_.refuse(found.where, "expected {}, but the text ends", expected);
  if (found.text.empty()) {
    text_.refuse(found.where, "expected {}, but the line ends; only brackets continue a line", expected);
  }
  text_.refuse(found.where, "expected {}, not '{}'{}", expected, printable(found.text),
               at("=") && expected == "')'" ? "; to compare, write '=='" : "");
}

}  // namespace mcpi::model
