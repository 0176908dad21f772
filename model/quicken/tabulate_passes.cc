// A sum over data often works on the data alone at first, as in log(error[i]). Every sample would repeat
// that.
#include <algorithm>
#include <map>

#include "model/ir/arithmetic.h"
#include "model/ir/rewriter.h"
#include "model/ir/walk.h"
#include "model/quicken/passes.h"

namespace mcpi::model {
namespace {

constexpr int kWorthATable = 12;  // In machine instructions, of which a look-up takes about four.

// What a register holds at each pass of its loop, or has as its one number throughout the run.
struct Column {
  std::vector<double> numbers = {0};
  int loop = -1;  // The position of the kLoop.
  int work = 0;   // To find one number.

  double at(std::size_t pass) const { return numbers[loop < 0 ? 0 : pass]; }
};

// The registers that depend on nothing but values and one loop's counter.
class PassColumns {
 public:
  PassColumns(const Program& program, std::span<const double> values) : program_(program), values_(values) {
    columns_[kNoRegister] = {};
    for (int at = 0; at < std::ssize(program.code); ++at) follow(at);
  }

  const Column* find(Register id) const {
    const auto found = columns_.find(id);
    return found == columns_.end() ? nullptr : &found->second;
  }

 private:
  void follow(int at) {
    const Instruction& step = program_.code[at];
    const Column* const a = find(step.a);
    const Column* const b = find(step.b);
    const Column* const c = find(step.c);
    if (!a || !b || !c || step.out == kNoRegister || program_.registers[step.out] == Type::kVarying) return;
    Column column = {.numbers = {}, .loop = std::max({a->loop, b->loop, c->loop})};
    const auto is_alien = [&](const Column* each) { return each->loop >= 0 && each->loop != column.loop; };
    if (step.op == Op::kCopy || step.op == Op::kIndex || is_alien(a) || is_alien(b) || is_alien(c)) return;

    std::size_t passes = std::max({a->numbers.size(), b->numbers.size(), c->numbers.size()});
    if (step.op == Op::kLoop) {
      if (column.loop >= 0 || step.passes == 0) return;
      column.loop = at;
      passes = step.n;
    } else if (column.loop >= 0) {
      column.work = std::min(kWorthATable, info(step.op).price.gpu + a->work + b->work + c->work);
    }
    if (passes > kMostQuickenedValues || held_ + passes > kMostHeld) return;
    held_ += passes;
    column.numbers.reserve(passes);
    for (std::size_t pass = 0; pass < passes; ++pass) column.numbers.push_back(number(step, pass));
    columns_[step.out] = std::move(column);
  }

  double number(const Instruction& step, std::size_t pass) const {
    const Column& a = columns_.at(step.a);
    if (step.op == Op::kLoop) return a.at(0) + static_cast<double>(pass);
    if (step.op == Op::kLoad) {
      const Table& table = program_.tables[step.n];
      const double cell =
          checked_index(a.at(pass) + 1, table.size);  // It is unchecked where no pass reaches it.
      return std::isnan(cell) ? cell : values_[table.offset + static_cast<int>(cell)];
    }
    return plain_value(step, values_, [&](Register id) { return columns_.at(id).at(pass); });
  }

  static constexpr std::size_t kMostHeld = 16 * kMostQuickenedValues;

  const Program& program_;
  std::span<const double> values_;
  std::map<Register, Column> columns_;
  std::size_t held_ = 0;
};

}  // namespace

std::optional<Program> tabulate_passes(const Program& program, Workspace& workspace) {
  const PassColumns columns(program, workspace.values());
  std::map<Register, const Column*> wanted;
  std::size_t values = workspace.values().size();
  for (const Instruction& step : program.code) {
    if (step.out == kNoRegister || program.registers[step.out] != Type::kVarying) continue;
    for (const Register id : {step.a, step.b, step.c}) {
      const Column* column = columns.find(id);
      if (!column || column->work < kWorthATable || program.registers[id] != Type::kUniform) continue;
      if (values + column->numbers.size() > kMostQuickenedValues) continue;
      if (wanted.emplace(id, column).second) values += column->numbers.size();
    }
  }
  if (wanted.empty()) return std::nullopt;

  Rewriter rewriter(program, workspace);
  for (const Instruction& step : program.code) {
    const auto found = wanted.find(step.out);
    if (found == wanted.end()) {
      rewriter.keep(step);
      continue;
    }
    Builder& b = rewriter.builder_at(step);
    const Instruction& loop = program.code[found->second->loop];
    const int table = b.add_known_table(workspace.made_from(found->second->numbers, false));
    const Register pass = b.register_of(b.subtract(in_register(loop.out), in_register(loop.a)));
    rewriter.keep({.op = Op::kLoad, .out = step.out, .a = pass, .n = table, .where = step.where});
  }
  return std::move(rewriter).finish();
}

}  // namespace mcpi::model
