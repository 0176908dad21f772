#include "gpu/model/sfc32_shape.h"

#include <algorithm>
#include <vector>

#include "core/samplers/sfc32.h"
#include "gpu/model/device/launch.h"

namespace mcpi::gpu {
namespace {

// Speeds are shares of that with every lane busy, and four samples to a thread.
constexpr double kStretchesSpeed = 0.8;
constexpr double kSpeedAtHalfWidth = 0.95;

// Fewer lanes to a leaf leave fewer idle in its last round, but a short run then takes longer.
constexpr u32 kLeastLeafLanes = 4;
constexpr double kLeastGain = 1.03;
constexpr u64 kMaxWarpWork = u64{3} << 24;  // So that a slice is still several waves of warps.

constexpr int kMaxHeldWords = 48;

// Words stay in registers only if every draw's place among them is a constant.
bool can_hold_words(const model::Program& program, const Shape& shape) {
  std::vector<bool> unrolled = {true};  // For each open loop.
  for (std::size_t at = 0; at < program.code.size(); ++at) {
    const model::Op op = program.code[at].op;
    if (op == model::Op::kLoop) unrolled.push_back(unrolled.back() && shape.unrolls[at] == kUnrollAll);
    if (op == model::Op::kEnd) unrolled.pop_back();
    if (op == model::Op::kNext && !unrolled.back()) return false;
  }
  return !shape.may_leave && program.dimension * shape.width <= kMaxHeldWords;
}

// The share of a leaf's evaluations that are of its own samples.
double useful_share(const Shape& shape, u32 run_samples) {
  const u32 round_runs = shape.leaf_lanes * shape.runs;
  const u64 rounds = divide_up(most_runs(shape.leaf_samples, run_samples), round_runs);
  const u64 steps = rounds * divide_up(run_samples, shape.width / shape.runs);
  return shape.leaf_samples / static_cast<double>(steps * shape.leaf_lanes * shape.width);
}

}  // namespace

void shape_for_sfc32(const ModelProblem& problem, Shape& shape) {
  const model::Program& program = problem.model.program;
  Shape trial = shape;
  trial.leaf_samples = low_word(problem.tile_samples);
  if (shape.may_leave) trial.width = 1;

  shape.width = 1;
  // A Poisson draw mostly waits for its table, and the most warps hide that best.
  if (std::ranges::count(program.code, model::Op::kDrawFixedPoisson, &model::Instruction::op) > 0) return;

  double best = kStretchesSpeed;
  for (double speed = 1; trial.width >= 1; trial.width /= 2, speed *= kSpeedAtHalfWidth) {
    trial.runs = can_hold_words(program, trial) ? 1 : trial.width;
    for (trial.leaf_lanes = kWarp; trial.leaf_lanes >= (shape.lean ? kLeastLeafLanes : kWarp);
         trial.leaf_lanes /= 2) {
      const double own = speed * useful_share(trial, sfc32_run_samples(program.dimension));
      if (own < best * kLeastGain || trial.work * trial.leaf_samples * trial.warp_leaves() > kMaxWarpWork)
        continue;
      best = own;
      shape = trial;
    }
  }
}

}  // namespace mcpi::gpu
