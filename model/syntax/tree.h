// A parsed model. It points into the Text that it came from.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/ir/program.h"

namespace mcpi::model {

struct Name {
  std::string_view text;
  int id = 0;  // Equal names have equal ids, counted from 0.
  int where = 0;
};

struct Operator {
  Op op = Op::kAdd;
  bool swapped = false;  // a > b is b < a.
  int where = 0;
  bool of_tables = false;  // a @ b
};

struct Expression {
  enum class Kind : std::uint8_t {
    kNumber,
    kName,
    kNegate,
    kNot,
    kAnd,
    kOr,
    kChain,    // Operands with operators between them, from the left. It is flat, so 1+1+1+... is not deep.
    kCall,     // name(operands)
    kElement,  // name[operands]
    kPick,     // operands[0][the other operands], where that is no name
    kList,     // [operands]
    kReduce,   // sum or prod(name in operands[0]:operands[1], operands[2]), by operators[0]
  };

  Kind kind = Kind::kNumber;
  int where = 0;
  double number = 0;
  Name name;
  std::vector<Expression> operands;
  std::vector<Operator> operators;
};

struct Statement {
  enum class Kind : std::uint8_t {
    kExpression,
    kAssign,      // name[indices] = operands[0], or with `update` as in +=
    kParam,       // name = operands[0]
    kConst,       // likewise
    kData,        // param name[]
    kMatrixData,  // param name[,]
    kDef,         // name(parameters) { body; operands[0] }
    kOver,        // name[indices] = operands[0]:operands[1]
    kFor,         // name in operands[0]:operands[1] { body }
    kWhile,       // operands[0] limit operands[1] { body }
    kBreak,
    kIf,         // operands[0] { body } else { otherwise }
    kAssert,     // (operands[0])
    kLogWeight,  // likewise
    kOut,        // name[indices] = operands[0]
    kReport,     // likewise
  };

  Kind kind = Kind::kExpression;
  int where = 0;
  Name name;
  std::vector<Expression> indices;
  std::vector<Expression> operands;
  std::optional<Operator> update;
  std::vector<Name> parameters;
  std::vector<Statement> body;
  std::vector<Statement> otherwise;
};

struct Syntax {
  std::vector<Statement> statements;
  std::vector<std::string_view> names;  // By id.
};

}  // namespace mcpi::model
