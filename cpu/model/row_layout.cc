#include "cpu/model/row_layout.h"

#include <algorithm>

#include "model/ir/walk.h"

namespace mcpi::cpu {
namespace {

// The instructions from `first` to `last`, inclusive.
struct Lifetime {
  int first = -1;
  int last = -1;
};

std::vector<Lifetime> find_lifetimes(const model::Program& program, const std::vector<int>& partner) {
  const auto end = static_cast<int>(program.code.size());
  std::vector<Lifetime> lifetimes(program.registers.size());
  std::vector<int> enclosing(end + 1, -1);  // The innermost kLoop around each instruction.
  for (int at = 0, loop = -1; at < end; ++at) {
    const model::Instruction& instruction = program.code[at];
    enclosing[at] = loop;
    if (instruction.op == model::Op::kLoop) loop = at;
    if (instruction.op == model::Op::kEnd) loop = enclosing[loop];
    for (const model::Register r : {instruction.out, instruction.a, instruction.b, instruction.c}) {
      if (r != model::kNoRegister) lifetimes[r] = {lifetimes[r].first < 0 ? at : lifetimes[r].first, at};
    }
  }
  for (const model::Result& result : program.results) {
    if (result.table < 0) lifetimes[result.value].last = end;
  }

  // A value that crosses the edge of a loop must outlast every pass.
  for (Lifetime& life : lifetimes) {
    if (life.first < 0) continue;
    while (enclosing[life.last] > life.first) life.last = partner[enclosing[life.last]] + 1;
    while (enclosing[life.first] >= 0 && partner[enclosing[life.first]] < life.last) {
      life.first = enclosing[life.first];
    }
  }
  return lifetimes;
}

}  // namespace

// Linear scan (Poletto and Sarkar, 1999), with no limit on rows and so no spills.
RowLayout lay_out(const model::Program& program) {
  RowLayout layout = {.register_row = std::vector(program.registers.size(), kNoRow),
                      .partner = model::match_loops(program.code)};
  const std::vector<Lifetime> lifetimes = find_lifetimes(program, layout.partner);

  std::vector<std::vector<model::Register>> born(program.code.size() + 1);
  std::vector<std::vector<int>> freed(born.size());
  for (model::Register r = 0; r < std::ssize(lifetimes); ++r) {
    if (program.registers[r] == model::Type::kVarying && lifetimes[r].first >= 0)
      born[lifetimes[r].first].push_back(r);
  }
  std::vector<int> free_rows;
  for (std::size_t at = 0; at < born.size(); ++at) {
    const auto release = [&] {
      free_rows.insert(free_rows.end(), freed[at].begin(), freed[at].end());
      freed[at].clear();
    };
    release();  // An instruction may write over an operand that it is the last to use.
    for (const model::Register r : born[at]) {
      if (free_rows.empty()) free_rows.push_back(layout.rows++);
      layout.register_row[r] = free_rows.back();
      freed[lifetimes[r].last].push_back(free_rows.back());
      free_rows.pop_back();
    }
    release();
  }

  for (int at = 0; const model::Instruction& step : program.code) {
    const bool stores = step.op == model::Op::kStore && layout.register_row[step.a] == kNoRow;
    const model::Register source = stores ? step.b : step.a;
    layout.moves.push_back((stores || step.op == model::Op::kCopy) && layout.register_row[source] != kNoRow &&
                           lifetimes[source].last == at);
    ++at;
  }

  for (const model::Table& table : program.tables) {
    layout.table_row.push_back(table.writable ? layout.rows : kNoRow);
    if (table.writable) layout.rows += table.size;
  }
  return layout;
}

}  // namespace mcpi::cpu
