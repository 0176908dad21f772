#include "model/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "model/limits.h"
#include "model/syntax/habits.h"

namespace mcpi::model {
namespace {

constexpr auto kKeywords =
    std::to_array<std::string_view>({"and", "break", "const", "def", "else", "for", "in", "not", "or", "out",
                                     "over", "param", "report", "while"});

// Longer ones first.
constexpr auto kPunctuation = std::to_array<std::string_view>(
    {"**", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/=", "+", "-", "*", "/",
     "@",  "^",  "<",  ">",  "=",  "(",  ")",  "[",  "]",  "{", "}", ",", ":"});

// With the no-break space, which comes along when a formula is copied from a page.
constexpr auto kSpaces = std::to_array<std::string_view>({" ", "\t", "\f", "\v", "\u00a0"});

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Lexer {
 public:
  Lexer(const Text& text, Text::Part part)
      : text_(text), rest_(text.all().substr(part.begin, part.end - part.begin)), seen_until_(part.begin) {}

  std::vector<Token> run() && {
    while (!rest_.empty()) scan();
    tokens_.push_back({.kind = Token::Kind::kEnd, .where = seen_until_});
    return std::move(tokens_);
  }

 private:
  int here() const { return static_cast<int>(rest_.data() - text_.all().data()); }
  char peek(std::size_t ahead) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  template <std::size_t N>
  std::size_t match(const std::array<std::string_view, N>& choices) const {
    const auto found =
        std::ranges::find_if(choices, [this](auto choice) { return rest_.starts_with(choice); });
    return found == choices.end() ? 0 : found->size();
  }

  void take(Token::Kind kind, std::size_t length, double number = 0) {
    tokens_.push_back({kind, rest_.substr(0, length), here(), number, starts_line_});
    rest_.remove_prefix(length);
    seen_until_ = here();
    starts_line_ = false;
  }

  void scan() {
    const char c = rest_.front();
    if (const std::size_t space = match(kSpaces)) {
      rest_.remove_prefix(space);
    } else if (c == '#') {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (c == '\n' || c == '\r') {
      if (open_brackets_ == 0) tokens_.push_back({.kind = Token::Kind::kSeparator, .where = seen_until_});
      rest_.remove_prefix(1);
      starts_line_ = true;
    } else if (c == ';') {
      take(Token::Kind::kSeparator, 1);
    } else if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
      scan_number();
    } else if (is_letter(c)) {
      scan_word();
    } else {
      scan_punctuation();
    }
  }

  std::size_t end_of_digits(std::size_t at) const {
    while (is_digit(peek(at)) || (peek(at) == '_' && is_digit(peek(at + 1)))) ++at;
    return at;
  }

  void scan_number() {
    std::size_t length = end_of_digits(0);
    if (peek(length) == '.' && peek(length + 1) != '.') length = end_of_digits(length + 1);
    if (peek(length) == 'e' || peek(length) == 'E') {
      const std::size_t exponent = length + (peek(length + 1) == '+' || peek(length + 1) == '-' ? 2 : 1);
      if (is_digit(peek(exponent))) length = end_of_digits(exponent);
    }
    std::string digits(rest_.substr(0, length));
    std::erase(digits, '_');
    double number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      text_.refuse(here(), "this number is beyond the range of double precision");
    }
    if (peek(length) == '.') text_.refuse(here(), "this number has two points; a range is written 1:5");
    take(Token::Kind::kNumber, length, number);
  }

  std::size_t end_of_word(std::size_t at) const {
    while (is_letter(peek(at)) || is_digit(peek(at))) ++at;
    return at;
  }

  // Such as np.exp, scipy.stats.norm.cdf or NORM.INV.
  [[noreturn]] void refuse_dotted_name(std::size_t length) const {
    while (peek(length) == '.' && is_letter(peek(length + 1))) length = end_of_word(length + 1);
    std::string_view end = rest_.substr(0, length);
    while (!foreign_name(end) && end.find('.') != std::string_view::npos)
      end.remove_prefix(end.find('.') + 1);
    if (end == "T") end = "transpose(m)";
    text_.refuse(here(), "a name has no '.' in it; for '{}', write '{}'", printable(rest_.substr(0, length)),
                 printable(foreign_name(end).value_or(end)));
  }

  void scan_word() {
    const std::size_t length = end_of_word(1);
    if (length > kMaxNameLength)
      text_.refuse(here(), "this name is longer than the limit of {} characters", kMaxNameLength);
    if (peek(length) == '.' && is_letter(peek(length + 1))) refuse_dotted_name(length);
    const std::string_view word = rest_.substr(0, length);
    take(std::ranges::count(kKeywords, word) > 0 ? Token::Kind::kSymbol : Token::Kind::kName, length);
  }

  void scan_punctuation() {
    if (rest_.starts_with("//") || rest_.starts_with("/*")) text_.refuse(here(), "comments start with '#'");
    const std::size_t length = match(kPunctuation);
    if (length == 0 || rest_.starts_with("<>")) refuse_character();
    const char c = rest_.front();
    if (c == '(' || c == '[') ++open_brackets_;
    if (c == ')' || c == ']') --open_brackets_;
    take(Token::Kind::kSymbol, length);
  }

  [[noreturn]] void refuse_character() const {
    if (const auto habit = foreign_sign(rest_))
      text_.refuse(here(), "unexpected '{}'; write '{}'", habit->typed, habit->meant);
    const std::string_view character = first_character(rest_);
    if (printable(character) != character) {
      text_.refuse(here(), "unexpected byte {:#04x}; a model is UTF-8 text",
                   static_cast<unsigned char>(character[0]));
    }
    text_.refuse(here(), "unexpected '{}'{}", character,
                 character.size() > 1 ? "; outside comments a model is ASCII" : "");
  }

  const Text& text_;
  std::string_view rest_;
  std::vector<Token> tokens_;
  int seen_until_;
  int open_brackets_ = 0;
  bool starts_line_ = false;
};

}  // namespace

std::vector<Token> tokenize(const Text& text, Text::Part part) { return Lexer(text, part).run(); }

}  // namespace mcpi::model
