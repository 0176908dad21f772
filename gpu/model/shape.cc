#include "gpu/model/shape.h"

#include <algorithm>
#include <bit>
#include <set>

#include "gpu/model/device/launch.h"
#include "model/ir/work.h"

namespace mcpi::gpu {
namespace {

using model::Instruction;
using model::Op;
using model::Program;
using model::Type;

// Sizes and work are in machine instructions for one sample, as `weight` guesses them.

// Enough for a leaf's start and its merge across the warp to be a few percent of it, and little enough for
// a slice to make many waves of leaves.
constexpr u64 kLeafWork = u64{1} << 21;

// A launch can't be interrupted, and lasts as long as one warp's samples at least.
constexpr u64 kMaxSampleWork = u64{1} << 24;

// Unrolling a short nest of loops makes its indices constants, and so keeps its tables in registers.
constexpr u64 kMaxUnrolledNest = 1200;
constexpr u64 kMaxUnrolledBody = 400;

// Four samples to a thread instead of two share more constants and branches, which gains 4% to 13%. A larger
// program loses that in registers or in the instruction cache, and takes longer to compile.
constexpr u64 kMaxWideSize = 400;
constexpr std::size_t kMaxWideNumbers = 8;  // In tables, or carried through loops.

// These bound the time to compile, which docs/performance.md gives for the worst programs.
constexpr u64 kMaxInlinedSize = 2500;
constexpr u64 kCallSize = 8;
constexpr u64 kMaxCompactSize = 4000;
constexpr std::size_t kMaxPairs = 128;

// The driver keeps a kilobyte of stack for every thread. To give more, it would stall the device.
constexpr int kMaxThreadCells = 32;

u64 weight(const Program& program, const Instruction& step) {
  // An index that is NaN fills the table.
  const bool may_fill_table = step.op == Op::kStore && program.registers[step.a] == Type::kVarying;
  return may_fill_table ? 8 + program.tables[step.n].size : info(step.op).price.gpu;
}

// A stretch of code with its loops.
struct Span {
  u64 size = 0;    // As it will be unrolled.
  u64 passes = 0;  // Its size if every loop in it were unrolled, or any number above kMaxUnrolledNest.
  int draws = 0;
  bool has_loop = false;
};

// Chooses the unrolling of each loop from `at` to the matching kEnd, where it leaves `at`.
Span plan_loops(const Program& program, std::size_t& at, std::vector<int>& unrolls) {
  Span span;
  for (; at < program.code.size() && program.code[at].op != Op::kEnd; ++at) {
    const Instruction& step = program.code[at];
    if (step.op != Op::kLoop) {
      span.size += weight(program, step);
      span.passes += weight(program, step);
      span.draws += step.op == Op::kNext;
      continue;
    }
    int& unroll = unrolls[at];
    const Span body = plan_loops(program, ++at, unrolls);
    const u64 passes = std::min((body.passes + 1) * step.n, kMaxUnrolledNest + 1);
    if (passes <= kMaxUnrolledNest) {
      unroll = kUnrollAll;
    } else if (!body.has_loop && body.size <= kMaxUnrolledBody) {
      // Philox makes coordinates in twos, and an even number in each pass spares it a branch.
      unroll = body.draws == 0 ? 4 : 1 + body.draws % 2;
    }
    span.size += unroll == kUnrollAll ? passes : unroll * body.size;
    span.passes += passes;
    span.has_loop = true;
  }
  return span;
}

int width_of(const Program& program, const Shape& shape, u64 size) {
  if (shape.sampler == Sampler::kSfc32 || shape.sampler == Sampler::kMrg31k3p) return 1;
  std::set<model::Register> carried;
  for (const Instruction& step : program.code) {
    if (step.op == Op::kCopy) carried.insert(step.out);
  }
  const bool small = size <= kMaxWideSize && carried.size() + shape.memory_cells <= kMaxWideNumbers;
  return small && program.results.size() == 1 && shape.leaf_samples >= kMaxWidth * kWarp ? kMaxWidth : 2;
}

// The checker worked out indices and loop bounds with the host's functions, which CUDA's may not match.
bool may_round_otherwise(const Program& program, const Instruction& step) {
  return !info(step.op).exact_on_gpu && program.registers[step.out] == Type::kDouble;
}

void check_fit(const ModelProblem& problem, const Shape& shape) {
  constexpr Error::Kind kKind = Error::Kind::kNoDevice;
  const Program& program = problem.model.program;
  u64 compact_size = 0;
  for (const Instruction& step : program.code) {
    compact_size += step.op == Op::kLoop ? 2 * kCallSize : std::min(weight(program, step), kCallSize);
    if (may_round_otherwise(program, step)) {
      fail(kKind, "an index or a loop's bound uses {}, which a GPU may round another way",
           info(step.op).spelling);
    }
  }
  if (compact_size > kMaxCompactSize) {
    fail(kKind,
         "the model's {} instructions would take too long to compile for a GPU; a loop's body counts once",
         program.code.size());
  }
  if (shape.work > kMaxSampleWork) fail(kKind, "one sample of the model would hold a GPU for too long");
  if (problem.pairs.size() > kMaxPairs) {
    fail(kKind, "the model's reports relate {} pairs of results, and a GPU takes at most {}",
         problem.pairs.size(), kMaxPairs);
  }
}

}  // namespace

Shape shape_of(const ModelProblem& problem, Sampler sampler) {
  const Program& program = problem.model.program;
  Shape shape;
  shape.sampler = program.dimension == 0 ? Sampler::kPhilox : sampler;

  constexpr u64 kColumnWork = 20;
  shape.work = total_work(program, [&](const Instruction& step) { return weight(program, step); }) +
               kColumnWork * (program.results.size() + 2 * problem.pairs.size());
  check_fit(problem, shape);
  const u64 leaf = std::max<u64>(std::bit_floor(kLeafWork / shape.work), 2 * u64{kWarp});
  shape.leaf_samples = low_word(std::min(leaf, problem.tile_samples));

  std::size_t at = 0;
  shape.unrolls.assign(program.code.size(), 1);
  const u64 size = plan_loops(program, at, shape.unrolls).size;
  shape.compact = size > kMaxInlinedSize;
  if (shape.compact) std::ranges::fill(shape.unrolls, 1);

  for (const model::Table& table : program.tables) shape.memory_cells += table.writable ? table.size : 0;
  shape.width = width_of(program, shape, size);
  if (shape.memory_cells <= kMaxThreadCells) shape.memory_cells = 0;
  const std::size_t real_bytes = problem.precision == Precision::kSingle ? sizeof(float) : sizeof(double);
  shape.cell_bytes = real_bytes * shape.memory_cells * shape.width * kWarp;
  return shape;
}

}  // namespace mcpi::gpu
