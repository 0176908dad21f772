// A checked model, as back ends run it: a register machine with counted loops, which may be left early, and
// no branches.
//
// One sample runs `code` from top to bottom and then reads each result from its register or cell. Numbers
// that depend only on params and data are worked out beforehand and lie in one array of doubles, here called
// `values`, so new params or new data of the same shape give the same program with other values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/bins/binning.h"
#include "model/ir/dependence.h"
#include "model/ir/operations.h"
#include "model/ir/statistic.h"

namespace mcpi::model {

// An index into Program::registers. Only kCopy ever writes a register that another instruction also writes;
// that is how loops carry values. Every register is written before it is read, and one that is first written
// in a loop ends with it.
using Register = int;
inline constexpr Register kNoRegister = -1;

// An instruction converts its operands to the type of its `out`, and works in that type. The first three
// types are uniform: the same in every sample. Holding all of those in doubles is always right.
enum class Type : std::uint8_t {
  kInteger,  // Fits 32 bits. Written only by operations `on_integers`, of kInteger (or for kLoop, kDouble).
  kDouble,   // A double in both precisions, because an index or a loop bound is made from it.
  kUniform,  // A real number in the run's precision.
  kVarying,  // The same, but it differs between samples. Any of its operands may be uniform.
};

struct Instruction {
  Op op = Op::kEnd;
  Register out = kNoRegister;  // Fields that the operation does not use keep these defaults.
  Register a = kNoRegister;
  Register b = kNoRegister;
  Register c = kNoRegister;
  int n = 0;
  int passes = 0;  // Those that a kLoop makes in a whole sample.
  double number = 0;
  int where = 0;  // The place in the model's text, for messages only.

  // Back ends need neither of these.
  int input = 0;  // Of a kNext: an index into Program::inputs.
  Seam seam = Seam::kNone;
};

struct Table {
  int size = 0;
  // A writable table belongs to one sample and holds varying numbers; the program stores to a cell before it
  // loads it. Any other table is values[offset] to values[offset + size - 1].
  bool writable = false;
  int offset = 0;
  bool constant = false;  // Holds nothing from params, data or a sample, so a loop's bound may come from it.
};

static_assert(std::is_trivially_copyable_v<Instruction> && std::is_trivially_copyable_v<Table>);

// What is averaged. It already includes the weight of the `over` variables, and may be uniform or shared with
// another result.
struct Result {
  std::string name;
  Register value = kNoRegister;
  int table = -1;  // In place of the register: tables[table][cell], as the sample leaves it.
  int cell = 0;
  bool constant = false;   // Provably the same in every sample, so one sample gives it exactly.
  bool indicator = false;  // Provably 0 or 1 wherever it is finite.
  bool shown = true;       // If not, only reports use it.
};

// What a report is a derivative of, and how it is found.
struct Derivative {
  enum class Method : std::uint8_t {
    kPathwise,
    kSmoothed,  // Pathwise, in a window about a quantile.
    kDifferences,
  };

  std::string of;
  std::vector<std::string> params;
  Method method = Method::kPathwise;
  double step = 0;  // Of differences, in the last of the params that takes them.

  // For its bound.
  std::vector<int> jumping;       // Those of its columns that a kink or a difference has given jumps.
  std::map<int, bool> in_window;  // Those of a window that take no differences, and whether each is a slope.
  std::vector<Statistic> quantiles;  // Those that it has a window about, with shortfalls.
  bool has_stairs = false;           // As a Dependence has.
};

// A report that is one of Sobol's indices. The total one comes right after the first-order one.
struct SobolIndex {
  std::string of;
  std::string input;
  bool is_total = false;
};

// A function of some statistics of the results, for model/eval/report.h to evaluate.
struct Report {
  std::string name;
  std::vector<Statistic> statistics;

  // Straight-line code with registers of its own, of which inputs[k] starts as statistics[k].
  std::vector<Instruction> code;
  std::vector<Register> inputs;
  Register value = kNoRegister;
  int registers = 0;

  bool is_own = true;  // Whether the model wrote or implied it, and no option added it.
  std::optional<SobolIndex> index;
  std::optional<Derivative> derivative;
  std::vector<Report> coarse;  // For a derivative with a bias: the same from twice the steps and windows.

  bool is_one_statistic() const { return code.empty() && statistics.size() == 1; }
};

// Where a sample leaves an `over` variable: in a register, or in a table if it is a vector.
struct Variable {
  std::string name;
  Register value = kNoRegister;
  int table = -1;
  int where = 0;  // As for the instructions that draw it.
};

struct Program {
  std::vector<Type> registers;
  std::vector<Table> tables;
  std::vector<Instruction> code;
  std::vector<Result> results;  // At least one.
  std::vector<Binning> binnings;
  std::vector<Variable> variables;  // For messages only. Those that no result depends on are left out.
  std::vector<std::string> rules;   // For messages only. In each, "{}" may stand for its kRequire's `a`.
  int values = 0;                   // The length of `values`.
  int dimension = 0;                // How often a sample runs kNext. It may be 0.
  std::int64_t cost = 0;            // The instructions that a sample runs, each at its Price::limit.
  int learned = 0;                  // How many of the values a pilot must learn before the run,
  int first_learned = 0;            // from this one on.

  // Back ends need none of the rest.
  std::vector<std::string> inputs;  // The variables that are drawn or integrated over.
  std::vector<Report> reports;
  std::vector<Histogram> histograms;
  int log_weight = -1;  // The result that is the logarithm of a sample's weight, if any.
  bool has_evidence =
      false;  // Whether the model weighs its samples itself, and not only a change of variables.
  bool is_integral = false;  // Whether it has `over` variables and no such weight.
  Gathering gathering;

  // How many results a reply has.
  std::size_t reply_size() const {
    return std::ranges::count(results, true, &Result::shown) + reports.size();
  }
};

// A listing of all that a back end's work depends on, and of no name or place: programs with equal listings
// may share a kernel.
std::string listing(const Program& program);

}  // namespace mcpi::model
