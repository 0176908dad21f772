#include "gpu/opencl/source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "gpu/model/embedded_headers.h"
#include "gpu/model/source_writer.h"
#include "gpu/opencl/device/launch.h"
#include "gpu/opencl/fit.h"

namespace mcpi::gpu::opencl {
namespace {

constexpr const char* kModelFrame = R"({settings}
#define MCPI_WIDTH {width}
#define MCPI_CELLS {cells}
enum {{ kDimension = {dimension}, kOwnDimension = {own_dimension}, kItemPoints = {item_points} }};
#include "gpu/opencl/device/model.cl"
#include "gpu/opencl/device/points/{sampler}.cl"
{quantiles}
{functions}
MCPI_PORTABLE void evaluate(const Launch launch, const Inputs inputs, Points* points, __global Real* cells,
                            __global Real* row) {{
{body}}}
#include "gpu/opencl/device/write_rows.cl"
)";

constexpr Dialect kDialect = {.exact_product = "exact_product({a}, {b})",
                              .next = "next_words(points, launch, inputs, words)",
                              .has_left = "!({running})",
                              .skip = "skip_words(points, launch, inputs, {count})",
                              .value = "inputs.values_as_{type}[{position}]",
                              .near_value = "inputs.values_as_{type}[{position}]",
                              .thread_table = "Real t{n}[kWidth][{size}]",
                              .memory_table = "__global Real* t{n} = cell_in(cells, {offset}, 0)",
                              .thread_cell = "t{n}[{sample}][{cell}]",
                              .memory_cell = "*cell_in(t{n}, {cell}, {sample})",
                              .kept_result = "*cell_in(cells, {cell}, {sample})",
                              .normal_table = "inputs.normals"};

class OpenClWriter final : SourceWriter {
 public:
  OpenClWriter(const ModelProblem& its_problem, const Shape& its_shape)
      : SourceWriter(its_problem, its_shape, kDialect) {}

  std::string source() {
    write_statements();
    write_results();
    const bool in_double =
        std::ranges::any_of(program.code, [](const auto& step) { return info(step.op).in_double; });
    return fmt::format(kModelFrame, fmt::arg("settings", settings()), fmt::arg("width", shape.width),
                       fmt::arg("dimension", program.dimension),
                       fmt::arg("own_dimension", shape.own_dimensions),
                       fmt::arg("item_points", item_points(problem, shape)),
                       fmt::arg("cells", shape.memory_cells), fmt::arg("sampler", info(shape.sampler).name),
                       fmt::arg("quantiles", in_double ? R"(#include "gpu/opencl/device/quantiles.cl")" : ""),
                       fmt::arg("functions", fmt::join(functions, "\n")), fmt::arg("body", body));
  }

 private:
  // A device without doubles may refuse even a literal of that type.
  std::string literal(std::string_view type, double number) const override {
    if (type == "int") return fmt::format("{}", static_cast<int>(number));
    const bool is_float = single() && type == "Real";
    const double rounded = is_float ? static_cast<float>(number) : number;
    if (std::isnan(rounded)) return "NAN";
    if (std::isinf(rounded)) return rounded > 0 ? "INFINITY" : "-INFINITY";
    return fmt::format("{:a}{}", rounded, is_float ? "f" : "");
  }

  bool write_specially(const model::Instruction& step) override {
    if (type_of(step.out) != "Real" || !single()) return false;
    const auto operand = [&](model::Register id, int sample) { return as("Real", id, sample); };
    if (step.op == model::Op::kDivide) {
      assign(step.out,
             [&](int i) { return fmt::format("quotient({}, {})", operand(step.a, i), operand(step.b, i)); });
    } else if (step.op == model::Op::kSqrt) {
      assign(step.out, [&](int i) { return fmt::format("root({})", operand(step.a, i)); });
    }
    return step.op == model::Op::kDivide || step.op == model::Op::kSqrt;
  }

  void write_fixed_draw(const model::Instruction& step) override {
    const std::string a =
        step.op == model::Op::kDrawFixedPoisson ? value("double", step.n) : as("double", step.a);
    const std::string b = step.b == model::kNoRegister ? "0" : as("double", step.b);
    assign(step.out, [&](int sample) {
      return fmt::format("MCPI_LOOK_UP(table_of(inputs, {}), {}, {}, {}, words[{}])", step.out,
                         info(step.op).name, a, b, sample);
    });
  }

  void write_results() {
    if (shape.wide) {
      line("copy_results(launch, inputs, cells, row);");
      return;
    }
    for (int k = 0; const model::Result& result : program.results) {
      std::vector<std::string> samples(shape.width);
      for (int sample = 0; std::string & each : samples) each = output(result, sample++);
      line("write_result(launch, row, {}, (Reals)({}));", k++, fmt::join(samples, ", "));
    }
  }
};

std::string_view real_type(Precision precision) {
  return precision == Precision::kSingle ? "float" : "double";
}

// Drivers differ in whether they take headers from memory, and then in whether they cache the result.
void add_with_headers(const std::string& source, std::set<std::string>& included, std::string& whole) {
  constexpr std::string_view kInclude = "#include \"";
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(kInclude)) {
      if (line != "#pragma once") whole.append(line).push_back('\n');
      continue;
    }
    const std::string name = line.substr(kInclude.size(), line.rfind('"') - kInclude.size());
    for (const EmbeddedHeader& header : embedded_headers()) {
      if (header.name == name && included.insert(name).second) add_with_headers(header.text, included, whole);
    }
  }
}

}  // namespace

std::string model_source(const ModelProblem& problem, const Shape& shape) {
  return OpenClWriter(problem, shape).source();
}

std::string pi_source(Sampler sampler) {
  return fmt::format(
      "#include \"gpu/opencl/device/walks/{}.cl\"\n#include \"gpu/opencl/device/count_hits.cl\"\n",
      info(sampler).name);
}

std::string axes_source() { return "#include \"gpu/opencl/device/axes.cl\"\n"; }

std::string sums_source(Precision precision, u64 leaf_samples) {
  // With fewer, adding up the work-items' sums takes longer than making them.
  constexpr u64 kLeastItemValues = 8;
  const int items = leaf_samples >= kLeastItemValues * kMostItems ? kMostItems : kMostItems / 16;
  return fmt::format("typedef {} Real;\n#define MCPI_ITEMS {}\n#include \"gpu/opencl/device/sums.cl\"\n",
                     real_type(precision), items);
}

std::string bins_source(Precision precision) {
  return fmt::format("typedef {} Real;\n#include \"gpu/opencl/device/bins.cl\"\n", real_type(precision));
}

std::string whole_source(const std::string& source, const Facts& facts) {
  std::string whole = fmt::format("#define MCPI_DOUBLES {:d}\n#define MCPI_EXACT_DIVISION {:d}\n",
                                  facts.doubles, facts.exact_division);
  std::set<std::string> included;
  add_with_headers("#include \"core/numeric.h\"\n" + source, included, whole);
  return whole;
}

// Some drivers print warnings on the process's own error stream.
std::string build_options(const Facts& facts) {
  return fmt::format("-cl-std=CL1.2 -w{}",
                     facts.exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

}  // namespace mcpi::gpu::opencl
