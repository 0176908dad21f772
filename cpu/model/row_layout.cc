#include "cpu/model/row_layout.h"

#include <algorithm>
#include <set>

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

// Linear scan (Poletto and Sarkar, 1999), with no limit on rows and so no spills.
void assign_rows(const model::Program& program, const std::vector<Lifetime>& lifetimes, RowLayout& layout) {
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

  for (const model::Table& table : program.tables) {
    layout.table_row.push_back(table.writable ? layout.rows : kNoRow);
    if (table.writable) layout.rows += table.size;
  }
}

bool is_leavable(const std::vector<model::Instruction>& code, int at) {
  return code[at].op == model::Op::kLoop && code[at + 1].op == model::Op::kLeave;
}

void find_moves(const model::Program& program, const std::vector<Lifetime>& lifetimes, RowLayout& layout) {
  const std::vector<model::Instruction>& code = program.code;
  std::vector<int> leavable_starts = {-1};  // The innermost's, in each open loop.
  for (int at = 0; at < std::ssize(code); ++at) {
    const model::Instruction& step = code[at];
    if (step.op == model::Op::kLoop)
      leavable_starts.push_back(is_leavable(code, at) ? at : leavable_starts.back());
    if (step.op == model::Op::kEnd) leavable_starts.pop_back();

    const bool stores = step.op == model::Op::kStore && layout.register_row[step.a] == kNoRow;
    if (!stores && step.op != model::Op::kCopy) continue;
    const model::Register source = stores ? step.b : step.a;
    const int target_born = stores ? 0 : lifetimes[step.out].first;
    if (layout.register_row[source] != kNoRow && lifetimes[source].last == at &&
        target_born > leavable_starts.back()) {
      layout.shortcuts[at] = Shortcut::kMove;
    }
  }
}

void find_views(const model::Program& program, const std::vector<Lifetime>& lifetimes, RowLayout& layout) {
  using enum model::Op;
  const std::vector<model::Instruction>& code = program.code;
  std::vector<bool> rewritten(program.registers.size());
  auto next_change = static_cast<int>(code.size());  // Where a cell may next change, or its lanes may.
  for (int at = next_change - 1; at >= 0; --at) {
    const model::Instruction& step = code[at];
    if (step.op == kStore || step.op == kLoop || step.op == kEnd) next_change = at;
    if (step.op == kCopy) rewritten[step.out] = true;
    if (step.op != kLoad || layout.table_row[step.n] == kNoRow || layout.register_row[step.a] != kNoRow)
      continue;
    const int last = lifetimes[step.out].last;
    if (last < next_change && !rewritten[step.out] && layout.shortcuts[last] != Shortcut::kMove) {
      layout.shortcuts[at] = Shortcut::kView;
      layout.register_row[step.out] = layout.rows + layout.views++;
    }
  }
}

LeavableLoop describe_loop(const model::Program& program, const std::vector<Lifetime>& lifetimes,
                           const RowLayout& layout, int start) {
  LeavableLoop loop;
  std::set<int> seen = {kNoRow};
  const auto note = [&](int first, int count) {
    if (seen.insert(first).second) loop.rows.push_back({first, count});
  };
  std::vector<double> passes = {1};
  for (int at = start + 1; at < layout.partner[start]; ++at) {
    const model::Instruction& step = program.code[at];
    for (const model::Register r : {step.out, step.a, step.b, step.c}) {
      if (r != model::kNoRegister && lifetimes[r].first <= start) note(layout.register_row[r], 1);
    }
    if (step.op == model::Op::kLoad || step.op == model::Op::kStore) {
      note(layout.table_row[step.n], program.tables[step.n].size);
    }
    if (step.op == model::Op::kLoop) passes.push_back(passes.back() * step.n);
    if (step.op == model::Op::kEnd) passes.pop_back();
    loop.pass_work += passes.back() * (info(step.op).price.limit + info(step.op).price.cpu);
  }
  return loop;
}

// Looks at the loops that have no other within them, and use no table of the sample's own.
int count_busy_rows(const model::Program& program, const RowLayout& layout) {
  using enum model::Op;
  constexpr double kNearlyAll = 0.9;
  for (int start = 0; start < std::ssize(program.code); ++start) {
    if (program.code[start].op != kLoop) continue;
    std::set<int> rows = {kNoRow};
    double cost = 0;
    int at = start + 1;
    for (; at <= layout.partner[start]; ++at) {
      const model::Instruction& step = program.code[at];
      if (step.op == kLoop || ((step.op == kLoad || step.op == kStore) && program.tables[step.n].writable))
        break;
      for (const model::Register r : {step.out, step.a, step.b, step.c})
        rows.insert(r == model::kNoRegister ? kNoRow : layout.register_row[r]);
      cost += info(step.op).price.limit;
    }
    if (at > layout.partner[start] &&
        cost * program.code[start].passes > kNearlyAll * static_cast<double>(program.cost))
      return std::max(static_cast<int>(rows.size()) - 1, 1);
  }
  return layout.rows + static_cast<int>(program.results.size());
}

}  // namespace

RowLayout lay_out(const model::Program& program) {
  RowLayout layout = {.register_row = std::vector(program.registers.size(), kNoRow),
                      .partner = model::match_loops(program.code),
                      .shortcuts = std::vector(program.code.size(), Shortcut::kNone),
                      .leavable = std::vector(program.code.size(), -1)};
  const std::vector<Lifetime> lifetimes = find_lifetimes(program, layout.partner);
  for (const Lifetime& life : lifetimes) layout.last_use.push_back(life.last);
  assign_rows(program, lifetimes, layout);
  find_moves(program, lifetimes, layout);
  find_views(program, lifetimes, layout);
  layout.busy_rows = count_busy_rows(program, layout);
  for (int at = 0; at < std::ssize(program.code); ++at) {
    if (!is_leavable(program.code, at)) continue;
    layout.leavable[at] = static_cast<int>(layout.loops.size());
    layout.loops.push_back(describe_loop(program, lifetimes, layout, at));
  }
  return layout;
}

}  // namespace mcpi::cpu
