#include "gpu/model/source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <span>
#include <utility>

#include "core/numeric.h"
#include "gpu/model/bins_source.h"
#include "gpu/model/device/launch.h"
#include "gpu/model/outputs.h"
#include "model/ir/fixed_draws.h"

namespace mcpi::gpu {
namespace {

using model::Form;
using model::Instruction;
using model::Op;
using model::Register;
using model::Type;

constexpr const char* kFrame = R"(#include "gpu/model/device/placed_binning.h"
#define MCPI_COMPACT {compact:d}
namespace mcpi::gpu {{
using Real = {real};
constexpr u32 kDimension = {dimension};
constexpr u32 kOwnDimension = {own_dimension};
constexpr int kWidth = {width};
constexpr u32 kLeafLanes = {leaf_lanes};
constexpr u32 kBlockWarps = {block_warps};
constexpr bool kMayLeave = {may_leave};
{bins}
}}
#include "gpu/model/device/padded_points.cuh"
#include "gpu/model/device/sfc32_points.cuh"
#include "gpu/model/device/summarize{wide}.cuh"
namespace mcpi::gpu {{
{functions}
extern "C" __global__ void __launch_bounds__(kBlockWarps * kWarp, {warps} / kBlockWarps)
{name}(const __grid_constant__ ModelLaunch launch) {{
{prelude}summarize{wide}_leaves<{points}, {counts}>(launch, [&]({points}& points, auto& outputs) {{
u32 words[kWidth];
{body}}});
}}
}}
)";

constexpr int kHeldTables = 4;  // Of fixed draws, at four to seven registers each.

// In the order of Sampler.
constexpr std::array kPointsNames = {"PhiloxPoints", "Sfc32Stretches", "Mrg31k3pPoints",
                                     "SobolPoints",  "LatticePoints",  "CurandPoints"};
static_assert(kPointsNames.size() == kSamplers.size());

// The expression for an operation that is written in place, or nothing for one that is called.
std::string_view inline_form(Op op, Type type) {
  // Never fused, so that an index or a bound is the number that the checker saw.
  if (type == Type::kDouble && op == Op::kMultiply) return "__dmul_rn({a}, {b})";
  if (type == Type::kDouble && op == Op::kPow) return "op::whole_pow({a}, {b})";
  if (type == Type::kDouble && op == Op::kLog2) return "op::whole_log2({a})";
  return info(op).always_inlined ? info(op).device : "";
}

// The name in device/together.cuh of an operation that is quicker on all of a thread's samples at once.
std::string_view quick_form(Op op, Precision precision) {
  if (op == Op::kDivide) return "Divide";
  if (op == Op::kExp) return "Exp";
  if (precision == Precision::kDouble) return "";
  if (op == Op::kSqrt) return "Sqrt";
  if (op == Op::kSin) return "Sin";
  return op == Op::kCos ? "Cos" : "";
}

// A finite number is a constant from the start, in time for a loop that it bounds to be unrolled.
std::string literal(double number) {
  return std::isfinite(number) ? fmt::format("{:a}", number)
                               : fmt::format("numeric::from_bits({:#x})", numeric::to_bits(number));
}

// Register 7 is the variable r7, or if it varies, the array r7 with an element for each of a thread's
// samples.
class SourceWriter {
 public:
  SourceWriter(const ModelProblem& problem, const Shape& shape)
      : problem_(problem),
        program_(problem.model.program),
        shape_(shape),
        fixed_(program_),
        layout_(shape.wide ? lay_out_wide(problem) : WideLayout()) {}

  std::string write() {
    declare();
    for (std::size_t at = 0; at < program_.code.size(); ++at) {
      write(program_.code[at], shape_.unrolls[at]);
      keep_if_result(program_.code[at].out);
    }
    if (!shape_.wide) write_outputs();
    return fmt::format(
        kFrame, fmt::arg("compact", shape_.compact), fmt::arg("real", single() ? "float" : "double"),
        fmt::arg("dimension", program_.dimension), fmt::arg("own_dimension", shape_.own_dimensions),
        fmt::arg("functions", fmt::join(functions_, "\n")), fmt::arg("name", kKernelName),
        fmt::arg("wide", shape_.wide ? "_wide" : ""), fmt::arg("points", points()),
        fmt::arg("counts", counts()), fmt::arg("width", shape_.width),
        fmt::arg("may_leave", shape_.may_leave), fmt::arg("bins", bins_source(program_.binnings)),
        fmt::arg("leaf_lanes", shape_.leaf_lanes), fmt::arg("warps", shape_.warps),
        fmt::arg("block_warps", shape_.block_warps()), fmt::arg("prelude", prelude_),
        fmt::arg("body", body_));
  }

 private:
  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(body_), format, std::forward<Args>(args)...);
    body_ += '\n';
  }

  std::string points() const {
    if (shape_.runs > 0) return fmt::format("Sfc32Runs<{}>", shape_.runs);
    const char* const own = kPointsNames.at(static_cast<std::size_t>(shape_.sampler));
    return std::cmp_less(shape_.own_dimensions, program_.dimension) ? fmt::format("Padded<{}>", own) : own;
  }

  std::string counts() const {
    const std::string all =
        fmt::format("{}, {}, {}", program_.results.size(), problem_.pairs.size(), shape_.rows);
    return shape_.wide ? fmt::format("{}, {}", all, shape_.memory_cells) : all;
  }

  std::string_view normal_table() const {
    if (shape_.shares_normals) return "cubics";
    return single() ? "launch.normal_lines" : "launch.normal_nodes";
  }

  bool single() const { return problem_.precision == Precision::kSingle; }
  bool varies(Register id) const { return program_.registers[id] == Type::kVarying; }

  std::string_view type_of(Register id) const {
    const Type type = program_.registers[id];
    if (type == Type::kInteger) return "int";
    return type == Type::kDouble ? "double" : "Real";
  }

  std::string variable(Register id, int sample) const {
    return varies(id) ? fmt::format("r{}[{}]", id, sample) : fmt::format("r{}", id);
  }

  std::string as(std::string_view type, Register id, int sample = 0) const {
    if (id == model::kNoRegister) return "";
    return type == type_of(id) ? variable(id, sample) : fmt::format("{}({})", type, variable(id, sample));
  }

  void declare() {
    if (shape_.shares_normals) prelude_ += "const op::SharedCubics cubics(launch.normal_cubics);\n";
    for (Register id = 0; id < std::ssize(program_.registers); ++id) {
      line("{} {};", type_of(id), variable(id, shape_.width));
    }
    for (int n = 0, offset = 0; n < std::ssize(program_.tables); ++n) {
      const model::Table& table = program_.tables[n];
      if (!table.writable) continue;
      if (shape_.memory_cells == 0) {
        line("op::ThreadTable<{}> t{};", table.size, n);
      } else {
        line("op::MemoryTable<{}, {}, {}> t{}(launch);", table.size, offset, shape_.memory_cells, n);
      }
      offset += table.size;
    }
  }

  void write(const Instruction& step, int unroll) {
    switch (info(step.op).form) {
      case Form::kLiteral:
        assign(step.out, [&](int) { return fmt::format("{}({})", type_of(step.out), literal(step.number)); });
        break;
      case Form::kValue: assign(step.out, [&](int) { return value(type_of(step.out), step.n); }); break;
      case Form::kLoop:
        line("#pragma unroll {}", unroll == kUnrollAll ? "" : std::to_string(unroll));
        line("for (r{0} = {1}; r{0} <= {2}; ++r{0}) {{", step.out, as("int", step.a), last_count(step));
        break;
      case Form::kEnd: line("}}"); break;
      case Form::kLeave: write_leave(step, *(&step - 1)); break;
      case Form::kLoad: assign(step.out, [&](int sample) { return load(step, sample); }); break;
      case Form::kStore:
        for (int sample = 0; sample < shape_.width; ++sample) write_store(step, sample);
        break;
      case Form::kNext: line("points.next(words);"); break;
      case Form::kIndex:
      case Form::kDraw:
      case Form::kArithmetic: write_formula(step); break;
    }
  }

  std::string last_count(const Instruction& loop) const {
    return fmt::format("numeric::smaller({}, {} + {})", as("int", loop.b), as("int", loop.a), loop.n - 1);
  }

  void write_leave(const Instruction& step, const Instruction& loop) {
    line("if (op::warp_has_left(r{})) {{", step.a);
    if (step.n > 0) line("points.skip(({} - r{} + 1) * {});", last_count(loop), loop.out, step.n);
    line("break;\n}}");
  }

  template <class Expression>
  void assign(Register out, Expression of_sample) {
    for (int sample = 0; sample < (varies(out) ? shape_.width : 1); ++sample) {
      line("{} = {};", variable(out, sample), of_sample(sample));
    }
  }

  void write_formula(const Instruction& step) {
    for (int sample = 0;
         info(step.op).form == Form::kDraw && step.c != model::kNoRegister && sample < shape_.width; ++sample)
      line("words[{}] = word_at_tail({});", sample, as("double", step.c, sample));
    if (fixed_.has(step)) {
      write_fixed_draw(step);
    } else if (const auto quick = quick_form(step.op, problem_.precision);
               varies(step.out) && !quick.empty()) {
      line("op::together<op::{}<Real>>(r{}, r{}{});", quick, step.out, step.a,
           step.b == model::kNoRegister ? "" : fmt::format(", r{}", step.b));
    } else {
      assign(step.out, [&](int sample) { return formula(step, sample); });
    }
  }

  // Its table is looked up before any loop, unless the program may have too many to hold.
  void write_fixed_draw(const Instruction& step) {
    const bool is_poisson = step.op == Op::kDrawFixedPoisson;
    const std::string start = fmt::format("launch.draw_tables + __ldg(launch.draw_tables + {})", step.out);
    std::string table = is_poisson ? fmt::format("PoissonTable({} + DrawTable::kHeaderWords)", start)
                                   : fmt::format("DrawTable({})", start);
    if (++fixed_draws_ <= kHeldTables) {
      prelude_ += fmt::format("const auto p{} = {};\n", step.out, table);
      table = fmt::format("p{}", step.out);
    }
    if (is_poisson) {
      line("op::together<op::FixedPoisson<Real>>(r{}, {}, {}, words);", step.out, table,
           value("double", step.n));
    } else {
      line("op::together<op::Tabulated<Real, op::{}<Real>>>(r{}, {}, {}, {}, words);", info(step.op).name,
           step.out, table, as("double", step.a),
           step.b == model::kNoRegister ? "0.0" : as("double", step.b));
    }
  }

  static std::string value(std::string_view type, const std::string& position, bool near) {
    return fmt::format("op::{}value<{}>(launch, {})", near ? "near_" : "", type, position);
  }

  static std::string value(std::string_view type, int position) {
    return value(type, std::to_string(position), position < kNearValues);
  }

  std::string cell(const Instruction& step, int sample) const {
    const model::Table& table = program_.tables[step.n];
    const std::string index = fmt::format("op::within({}, {})", as("int", step.a, sample), table.size);
    if (table.writable) return fmt::format("t{}.at({}, {})", step.n, index, sample);
    // Lanes that read different arguments would take turns.
    const bool near = !varies(step.a) && table.offset + table.size <= kNearValues;
    return value(type_of(step.out), fmt::format("{} + {}", table.offset, index), near);
  }

  void write_store(const Instruction& step, int sample) {
    const std::string value = as("Real", step.b, sample);
    if (varies(step.a)) {
      line("op::store(t{}, {}, {}, {});", step.n, sample, variable(step.a, sample), value);
    } else {
      line("{} = {};", cell(step, sample), value);
    }
  }

  std::string load(const Instruction& step, int sample) const {
    if (!varies(step.a)) return cell(step, sample);
    return fmt::format("op::unless_nan({0}, {0}, {1})", variable(step.a, sample), cell(step, sample));
  }

  std::string formula(const Instruction& step, int sample) {
    const std::string_view type = type_of(step.out);
    const std::string_view form = inline_form(step.op, program_.registers[step.out]);
    return fmt::format(fmt::runtime(form.empty() ? define_call(info(step.op)) : std::string(form)),
                       fmt::arg("a", as(type, step.a, sample)), fmt::arg("b", as(type, step.b, sample)),
                       fmt::arg("c", as(type, step.c, sample)), fmt::arg("n", step.n), fmt::arg("type", type),
                       fmt::arg("double_a", as("double", step.a, sample)),
                       fmt::arg("word", fmt::format("words[{}]", sample)),
                       fmt::arg("normal_table", normal_table()));
  }

  // Wraps the operation in a function of our own, which a compact kernel does not inline. Gives a call's
  // form.
  std::string define_call(const model::Operation& operation) {
    constexpr std::array kOperands = {"a", "b", "c"};
    const auto names = std::span(kOperands).first(operation.operands);
    const std::string body = operation.device.empty()
                                 ? fmt::format("{}({})", operation.name, fmt::join(names, ", "))
                                 : fmt::format(fmt::runtime(operation.device), fmt::arg("a", "a"),
                                               fmt::arg("b", "b"), fmt::arg("c", "c"));
    functions_.insert(fmt::format("template <class T> MCPI_COSTLY T call_{}(T {}) {{ return {}; }}",
                                  operation.name, fmt::join(names, ", T "), body));
    return fmt::format("call_{}({{{}}})", operation.name, fmt::join(names, "}, {"));
  }

  // A wide kernel stores a result whenever it is set, since a thread could not hold them all to the end.
  void keep_if_result(Register id) {
    const auto kept = layout_.register_cells.find(id);
    if (kept == layout_.register_cells.end()) return;
    for (int sample = 0; sample < shape_.width; ++sample) {
      line("outputs.cell({}, {}) = {};", kept->second, sample, as("Real", id, sample));
    }
  }

  void write_outputs() {
    const std::vector<const model::Result*> outputs = outputs_of(problem_);
    for (int sample = 0; sample < shape_.width; ++sample) {
      for (int k = 0; const model::Result* result : outputs)
        line("outputs[{}][{}] = {};", sample, k++, output(*result, sample));
    }
  }

  std::string output(const model::Result& result, int sample) const {
    if (result.table < 0) return as("Real", result.value, sample);
    const model::Table& table = program_.tables[result.table];
    return table.writable ? fmt::format("t{}.at({}, {})", result.table, result.cell, sample)
                          : value("Real", table.offset + result.cell);
  }

  const ModelProblem& problem_;
  const model::Program& program_;
  const Shape& shape_;
  model::FixedDraws fixed_;
  WideLayout layout_;  // Empty unless the kernel is wide.
  std::set<std::string> functions_;
  std::string prelude_;
  std::string body_;
  int fixed_draws_ = 0;
};

}  // namespace

std::string generate_source(const ModelProblem& problem, const Shape& shape) {
  return SourceWriter(problem, shape).write();
}

}  // namespace mcpi::gpu
