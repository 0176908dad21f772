// Writes a checked program as a kernel's statements, in CUDA or in OpenCL C.
//
// Register 7 is the variable r7, or if it varies, the array r7 with an element for each of a thread's
// samples.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <set>
#include <string>
#include <string_view>

#include "engine/backend.h"
#include "gpu/model/outputs.h"
#include "gpu/model/shape.h"
#include "model/ir/fixed_draws.h"

namespace mcpi::gpu {

// The forms that the two languages write differently, with the fields that each may use.
struct Dialect {
  std::string_view exact_product;  // a, b. It is never fused with a sum.
  std::string_view next;
  std::string_view has_left;      // running
  std::string_view skip;          // count
  std::string_view value;         // type, position
  std::string_view near_value;    // The same, for one of the first few that all threads read together.
  std::string_view thread_table;  // n, size
  std::string_view memory_table;  // n, size, offset, cells
  std::string_view thread_cell;   // n, cell, sample
  std::string_view memory_cell;   // Likewise.
  std::string_view kept_result;   // cell, sample. Where a wide kernel stores one.
  std::string_view normal_table;
};

// A back end's writer adds the frame round the statements, and the few that it writes in its own way.
class SourceWriter {
 public:
  virtual ~SourceWriter() = default;

 protected:
  SourceWriter(const ModelProblem& its_problem, const Shape& its_shape, Dialect dialect);

  void write_statements();

  virtual void write_fixed_draw(const model::Instruction& step) = 0;
  virtual bool write_specially(const model::Instruction& step) = 0;  // Of arithmetic, if it has a way.
  virtual std::string literal(std::string_view type, double number) const = 0;

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(body), format, std::forward<Args>(args)...);
    body += '\n';
  }

  template <class Expression>
  void assign(model::Register out, Expression of_sample) {
    for (int sample = 0; sample < (varies(out) ? shape.width : 1); ++sample)
      line("{} = {};", variable(out, sample), of_sample(sample));
  }

  bool single() const { return problem.precision == Precision::kSingle; }
  bool varies(model::Register id) const { return program.registers[id] == model::Type::kVarying; }
  std::string_view type_of(model::Register id) const;
  std::string as(std::string_view type, model::Register id, int sample = 0) const;
  std::string value(std::string_view type, int position) const;
  std::string output(const model::Result& result, int sample) const;

  // What device/scalar.h needs first.
  std::string settings() const;

  const ModelProblem& problem;
  const model::Program& program;
  const Shape& shape;
  std::set<std::string> functions;  // Those that the statements call.
  std::string body;

 private:
  void declare();
  void write(const model::Instruction& step, int unroll);
  void write_leave(const model::Instruction& step, const model::Instruction& loop);
  void write_formula(const model::Instruction& step);
  void write_store(const model::Instruction& step, int sample);
  void keep_if_result(model::Register id);

  std::string variable(model::Register id, int sample) const;
  std::string last_count(const model::Instruction& loop) const;
  std::string value(std::string_view type, const std::string& position, bool near) const;
  std::string writable_cell(int table, const std::string& index, int sample) const;
  std::string cell(const model::Instruction& step, int sample) const;
  std::string load(const model::Instruction& step, int sample) const;
  std::string formula(const model::Instruction& step, int sample);
  std::string_view inline_form(model::Op op, model::Type type) const;
  std::string define_call(const model::Operation& operation, std::string_view type);

  Dialect dialect_;
  model::FixedDraws fixed_;
  WideLayout layout_;  // Empty unless the kernel is wide.
};

}  // namespace mcpi::gpu
