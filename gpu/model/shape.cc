#include "gpu/model/shape.h"

#include <algorithm>
#include <bit>
#include <set>

#include "gpu/model/device/launch.h"
#include "gpu/model/outputs.h"
#include "gpu/model/sfc32_shape.h"
#include "model/ir/fixed_draws.h"
#include "model/ir/work.h"

namespace mcpi::gpu {
namespace {

using model::Instruction;
using model::Op;
using model::Program;
using model::Type;

// Sizes and work are in machine instructions for one sample, as Weight guesses them.

// Enough for a leaf's start and its merge across the warp to be a few percent of it, and little enough for
// a slice to make many waves of leaves.
constexpr u64 kLeafWork = u64{1} << 21;

// A launch can't be interrupted, and lasts as long as one thread's samples at least. This admits a
// likelihood that calls a few functions for each value of the most data.
constexpr u64 kMaxThreadWork = u64{1} << 26;

// Leaves and first slices are sized for the passes that loops are likely to make. Should every sample make
// them all, those last at most this many times as long.
constexpr u64 kMaxSurprise = 16;

// Unrolling a short nest of loops makes its indices constants, and so keeps its tables in registers.
constexpr u64 kMaxUnrolledNest = 1200;
constexpr u64 kMaxUnrolledBody = 400;

// Four samples to a thread instead of two share more constants and branches, which gains 4% to 13%. A larger
// program loses that in registers or in the instruction cache, and takes longer to compile.
constexpr u64 kMaxSizeForFour = 400;
constexpr std::size_t kMaxNumbersForFour = 8;  // In tables, or carried through loops.

// The registers that a thread's samples may carry through loops, of 128 or with half the warps of 255. What
// does not fit goes through the second-level cache: 30 derivatives of a path then take ten times as long.
constexpr std::size_t kMaxCarriedWords = 64;
constexpr std::size_t kMaxCarriedByHalf = 160;

// These bound the time to compile, which docs/performance.md gives for the worst programs.
constexpr u64 kMaxInlinedSize = 2500;
constexpr u64 kCallSize = 8;
constexpr u64 kMaxSizeForTwo = 4000;  // Of a compact kernel, as is the next.
constexpr u64 kMaxCompactSize = 12000;

// A kernel with more is wide. Its sums take another order, so the first two must not fall.
constexpr std::size_t kMaxHeldResults = 256;
constexpr std::size_t kMaxHeldPairs = 128;
constexpr int kMaxHeldCells = 32;  // Of tables, as results.

// The driver keeps a kilobyte of stack for every thread. To give more, it would stall the device.
constexpr int kMaxThreadCells = 32;

// Enough for the second derivatives of a path in a handful of params. The driver sets a kernel's stack aside
// for every thread that the device can hold, which for this much is 3.3 GB on an H100.
constexpr std::size_t kMaxStackBytes = 12 << 10;

// Of each of a program's instructions.
class Weight {
 public:
  explicit Weight(const Program& program) : program_(program), fixed_(program) {}

  u64 operator()(const Instruction& step) const {
    // An index that is NaN fills the table.
    const bool may_fill_table = step.op == Op::kStore && program_.registers[step.a] == Type::kVarying;
    return may_fill_table ? 8 + program_.tables[step.n].size : fixed_.price(step).gpu;
  }

 private:
  const Program& program_;
  model::FixedDraws fixed_;
};

// A stretch of code with its loops.
struct Span {
  u64 size = 0;    // As it will be unrolled.
  u64 passes = 0;  // Its size if every loop in it were unrolled, or any number above kMaxUnrolledNest.
  int draws = 0;
  bool has_loop = false;
};

// Chooses the unrolling of each loop from `at` to the matching kEnd, where it leaves `at`.
Span plan_loops(const Program& program, const Weight& weight, std::size_t& at, std::vector<int>& unrolls) {
  Span span;
  for (; at < program.code.size() && program.code[at].op != Op::kEnd; ++at) {
    const Instruction& step = program.code[at];
    if (step.op != Op::kLoop) {
      span.size += weight(step);
      span.passes += weight(step);
      span.draws += step.op == Op::kNext;
      continue;
    }
    int& unroll = unrolls[at];
    const bool may_leave = program.code[at + 1].op == Op::kLeave;
    const Span body = plan_loops(program, weight, ++at, unrolls);
    const u64 passes = std::min((body.passes + 1) * step.n, kMaxUnrolledNest + 1);
    if (passes <= kMaxUnrolledNest) {
      unroll = kUnrollAll;
    } else if (!body.has_loop && body.size <= kMaxUnrolledBody) {
      // Philox makes coordinates in twos, and an even number in each pass spares it a branch.
      unroll = body.draws == 0 && !may_leave ? 4 : 1 + body.draws % 2;
    }
    span.size += unroll == kUnrollAll ? passes : unroll * body.size;
    span.passes += passes;
    span.has_loop = true;
  }
  return span;
}

std::size_t carried_numbers(const Program& program) {
  std::set<model::Register> carried;
  for (const Instruction& step : program.code) {
    if (step.op == Op::kCopy) carried.insert(step.out);
  }
  return carried.size();
}

int width_of(const Program& program, const Shape& shape, u64 size) {
  if (shape.sampler == Sampler::kMrg31k3p || shape.leaf_samples <= kWarp) return 1;
  if (shape.may_leave) return 2;  // A warp makes as many passes as the slowest of its samples.
  const bool small =
      size <= kMaxSizeForFour && carried_numbers(program) + shape.memory_cells <= kMaxNumbersForFour;
  return small && program.results.size() == 1 && shape.leaf_samples >= kMaxWidth * kWarp ? kMaxWidth : 2;
}

// The other samplers' words take so long that the cache keeps up with their normals.
bool gains_by_shared_normals(const ModelProblem& problem, const Shape& shape) {
  const bool words_are_cheap = shape.runs > 0 || info(shape.sampler).quasi_random();
  return words_are_cheap && shape.lean && !shape.compact && problem.precision == Precision::kSingle &&
         std::ranges::count(problem.model.program.code, Op::kDrawNormal, &Instruction::op) > 0;
}

// The checker worked out indices and loop bounds with the host's functions, which CUDA's may not match.
bool may_round_otherwise(const Program& program, const Instruction& step) {
  return !info(step.op).exact_on_gpu && program.registers[step.out] == Type::kDouble;
}

bool is_wide(const ModelProblem& problem) {
  const std::vector<model::Result>& results = problem.model.program.results;
  const auto cells = std::ranges::count(results, model::kNoRegister, &model::Result::value);
  return results.size() > kMaxHeldResults || problem.pairs.size() > kMaxHeldPairs || cells > kMaxHeldCells;
}

u64 sample_work(const ModelProblem& problem, model::Passes counted) {
  constexpr u64 kColumnWork = 20;
  const Program& program = problem.model.program;
  u64 bin_work = 0;
  for (const Binning& binning : program.binnings) bin_work += binning.is_weighted() ? 250 : 15;
  return total_work(program, Weight(program), counted) + bin_work +
         kColumnWork * (program.results.size() + 2 * problem.pairs.size());
}

// Gives the most samples that a thread may take together. `stores` are those that the kernel adds to the
// program's own.
u64 check_fit(const Program& program, u64 most_work, u64 stores) {
  constexpr Error::Kind kKind = Error::Kind::kNoDevice;
  const Weight weight(program);
  u64 compact_size = stores * info(Op::kStore).price.gpu;
  for (const Instruction& step : program.code) {
    compact_size += step.op == Op::kLoop ? 2 * kCallSize : std::min(weight(step), kCallSize);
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
  if (most_work > kMaxThreadWork) fail(kKind, "one sample of the model would hold a GPU for too long");
  return compact_size > kMaxSizeForTwo ? 1 : std::bit_floor(kMaxThreadWork / most_work);
}

}  // namespace

Shape shape_of(const ModelProblem& problem, const Sampling& sampling) {
  const Program& program = problem.model.program;
  Shape shape;
  shape.sampler = program.dimension == 0 ? Sampler::kPhilox : sampling.sampler;
  shape.own_dimensions = sampling.own_dimensions(program.dimension);
  shape.wide = is_wide(problem);
  shape.may_leave = std::ranges::count(program.code, Op::kLeave, &Instruction::op) > 0;
  const int register_cells = shape.wide ? static_cast<int>(lay_out_wide(problem).register_cells.size()) : 0;

  const u64 most_work = sample_work(problem, model::Passes::kAll);
  const u64 most_width = check_fit(program, most_work, register_cells);
  shape.work = std::max(sample_work(problem, model::Passes::kLikely), most_work / kMaxSurprise);
  const u64 leaf = std::max<u64>(std::bit_floor(kLeafWork / shape.work), 2 * u64{kWarp});
  shape.leaf_samples = low_word(std::min(leaf, problem.tile_samples));

  std::size_t at = 0;
  shape.unrolls.assign(program.code.size(), 1);
  const u64 size = plan_loops(program, Weight(program), at, shape.unrolls).size;
  shape.compact = size > kMaxInlinedSize;
  if (shape.compact) std::ranges::fill(shape.unrolls, 1);

  shape.memory_cells = register_cells;
  for (const model::Table& table : program.tables) shape.memory_cells += table.writable ? table.size : 0;
  shape.width = static_cast<int>(std::min<u64>(width_of(program, shape, size), most_width));
  if (!shape.wide && shape.memory_cells <= kMaxThreadCells) shape.memory_cells = 0;
  shape.lean = problem.sums() == 1 && !shape.wide && program.binnings.empty() && shape.memory_cells == 0;

  const std::size_t real_bytes = problem.precision == Precision::kSingle ? sizeof(float) : sizeof(double);
  const std::size_t carried_words = carried_numbers(program) * real_bytes / sizeof(u32);
  if (carried_words * shape.width > kMaxCarriedByHalf) shape.width = 1;
  if (shape.sampler == Sampler::kSfc32) shape_for_sfc32(problem, shape);
  if (carried_words * shape.width > kMaxCarriedWords) shape.warps /= 2;
  shape.shares_normals = gains_by_shared_normals(problem, shape);
  shape.cell_bytes = real_bytes * shape.memory_cells * shape.width * kWarp;
  return shape;
}

void check_stack(std::size_t bytes) {
  if (bytes > kMaxStackBytes)
    fail(Error::Kind::kNoDevice, "the model holds too many variables at once for a GPU; a table would fit");
}

}  // namespace mcpi::gpu
