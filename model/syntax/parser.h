// Text to syntax, by recursive descent. docs/language.md has the grammar, whose rules the functions follow.
#pragma once

#include <vector>

#include "model/syntax/text.h"
#include "model/syntax/token_reader.h"
#include "model/syntax/tree.h"

namespace mcpi::model {

// The command line's variables become the first statements.
Syntax parse(const Text& text);

Expression parse_expression(TokenReader& tokens);

// Expressions with commas between them, in the round or square brackets that come next.
std::vector<Expression> parse_bracketed(TokenReader& tokens);

// low:high
std::vector<Expression> parse_range(TokenReader& tokens);

}  // namespace mcpi::model
