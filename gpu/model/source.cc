#include "gpu/model/source.h"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <utility>

#include "gpu/model/bins_source.h"
#include "gpu/model/source_writer.h"

namespace mcpi::gpu {
namespace {

using model::Instruction;
using model::Op;

constexpr const char* kFrame = R"(#include "gpu/model/device/placed_binning.h"
namespace mcpi::gpu {{
{settings}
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
{body}}});
}}
}}
)";

constexpr int kHeldTables = 4;  // Of fixed draws, at four to seven registers each.

// In the order of Sampler.
constexpr std::array kPointsNames = {"PhiloxPoints", "Sfc32Stretches", "Mrg31k3pPoints",
                                     "SobolPoints",  "LatticePoints",  "CurandPoints"};
static_assert(kPointsNames.size() == kSamplers.size());

// The name in device/together.cuh of an operation that is quicker on all of a thread's samples at once.
std::string_view quick_form(Op op, Precision precision) {
  if (op == Op::kDivide) return "Divide";
  if (op == Op::kExp) return "Exp";
  if (precision == Precision::kDouble) return "";
  if (op == Op::kSqrt) return "Sqrt";
  if (op == Op::kSin) return "Sin";
  return op == Op::kCos ? "Cos" : "";
}

Dialect cuda_dialect(Precision precision, const Shape& shape) {
  const char* const unshared =
      precision == Precision::kSingle ? "launch.normal_lines" : "launch.normal_nodes";
  return {.exact_product = "__dmul_rn({a}, {b})",
          .next = "points.next(words)",
          .has_left = "op::warp_has_left({running})",
          .skip = "points.skip({count})",
          .value = "op::value<{type}>(launch, {position})",
          .near_value = "op::near_value<{type}>(launch, {position})",
          .thread_table = "Real t{n}[kWidth][{size}]",
          .memory_table = "op::MemoryTable<{offset}, {cells}> t{n}(launch)",
          .thread_cell = "t{n}[{sample}][{cell}]",
          .memory_cell = "t{n}.at({cell}, {sample})",
          .kept_result = "outputs.cell({cell}, {sample})",
          .normal_table = shape.shares_normals ? "cubics" : unshared};
}

class CudaWriter final : SourceWriter {
 public:
  CudaWriter(const ModelProblem& its_problem, const Shape& its_shape)
      : SourceWriter(its_problem, its_shape, cuda_dialect(its_problem.precision, its_shape)) {}

  std::string source() {
    if (shape.shares_normals) prelude_ += "const SharedCubics cubics(launch.normal_cubics);\n";
    write_statements();
    if (!shape.wide) write_outputs();
    return fmt::format(
        kFrame, fmt::arg("settings", settings()), fmt::arg("dimension", program.dimension),
        fmt::arg("own_dimension", shape.own_dimensions), fmt::arg("functions", fmt::join(functions, "\n")),
        fmt::arg("name", kKernelName), fmt::arg("wide", shape.wide ? "_wide" : ""),
        fmt::arg("points", points()), fmt::arg("counts", counts()), fmt::arg("width", shape.width),
        fmt::arg("may_leave", shape.may_leave), fmt::arg("bins", bins_source(program.binnings)),
        fmt::arg("leaf_lanes", shape.leaf_lanes), fmt::arg("warps", shape.warps),
        fmt::arg("block_warps", shape.block_warps()), fmt::arg("prelude", prelude_), fmt::arg("body", body));
  }

 private:
  std::string points() const {
    if (shape.runs > 0) return fmt::format("Sfc32Runs<{}>", shape.runs);
    const char* const own = kPointsNames.at(static_cast<std::size_t>(shape.sampler));
    return std::cmp_less(shape.own_dimensions, program.dimension) ? fmt::format("Padded<{}>", own) : own;
  }

  std::string counts() const {
    const std::string all =
        fmt::format("{}, {}, {}", program.results.size(), problem.pairs.size(), shape.rows);
    return shape.wide ? fmt::format("{}, {}", all, shape.memory_cells) : all;
  }

  // A finite number is a constant from the start, in time for a loop that it bounds to be unrolled.
  std::string literal(std::string_view type, double number) const override {
    return std::isfinite(number) ? fmt::format("{}({:a})", type, number)
                                 : fmt::format("{}(from_bits({:#x}))", type, to_bits(number));
  }

  bool write_specially(const Instruction& step) override {
    const std::string_view quick = quick_form(step.op, problem.precision);
    if (!varies(step.out) || quick.empty()) return false;
    line("op::together<op::{}<Real>>(r{}, r{}{});", quick, step.out, step.a,
         step.b == model::kNoRegister ? "" : fmt::format(", r{}", step.b));
    return true;
  }

  // Its table is looked up before any loop, unless the program may have too many to hold.
  void write_fixed_draw(const Instruction& step) override {
    const bool is_poisson = step.op == Op::kDrawFixedPoisson;
    const std::string start = fmt::format("launch.draw_tables + __ldg(launch.draw_tables + {})", step.out);
    std::string table = is_poisson ? fmt::format("count_table({} + kDrawHeaderWords)", start)
                                   : fmt::format("draw_table({})", start);
    if (++fixed_draws_ <= kHeldTables) {
      prelude_ += fmt::format("const auto p{} = {};\n", step.out, table);
      table = fmt::format("p{}", step.out);
    }
    if (is_poisson) {
      line("op::together<op::FixedPoisson<Real>>(r{}, {}, {}, words);", step.out, table,
           value("double", step.n));
    } else {
      line("op::together<op::Tabulated<Real, {}>>(r{}, {}, {}, {}, words);", info(step.op).name, step.out,
           table, as("double", step.a), step.b == model::kNoRegister ? "0.0" : as("double", step.b));
    }
  }

  void write_outputs() {
    const std::vector<const model::Result*> outputs = outputs_of(problem);
    for (int sample = 0; sample < shape.width; ++sample) {
      for (int k = 0; const model::Result* result : outputs)
        line("outputs[{}][{}] = {};", sample, k++, output(*result, sample));
    }
  }

  std::string prelude_;
  int fixed_draws_ = 0;
};

}  // namespace

std::string generate_source(const ModelProblem& problem, const Shape& shape) {
  return CudaWriter(problem, shape).source();
}

}  // namespace mcpi::gpu
