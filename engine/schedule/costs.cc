#include "engine/schedule/costs.h"

#include <algorithm>
#include <span>

#include "engine/job/milestones.h"
#include "engine/job/sizes.h"
#include "model/ir/fixed_draws.h"

namespace mcpi {
namespace {

constexpr u64 kCallBytes = 64 << 10;

// A quasi-random sampler's tables, for each dimension.
constexpr u64 kTableBytes = 128;

// A model lies in the plan, and in a cluster's message to its ranks.
constexpr u64 kModelCopies = 2;

// What an estimate carries lies in the job, in the message being written, on the wire, and in the next one.
constexpr u64 kEstimateCopies = 4;

// A result in an estimate or a plan, with the longest name.
constexpr u64 kResultBytes = 200;

// A result's extremes, in a vector that has grown by doubling.
constexpr u64 kExtremesRoom = 2 * sizeof(double) * Extremes::kCapacity;

template <class T>
u64 bytes_in(const std::vector<T>& items) {
  return std::span(items).size_bytes();
}

u64 source_bytes(const model::Source& source) {
  u64 bytes = source.text.size() + bytes_in(source.settings) + bytes_in(source.data);
  for (const auto* names : {&source.variables, &source.derivatives, &source.second_derivatives}) {
    bytes += bytes_in(*names);
    for (const std::string& name : *names) bytes += name.size();
  }
  for (const model::Setting& setting : source.settings) bytes += setting.name.size();
  for (const model::Data& data : source.data) bytes += data.name.size() + bytes_in(data.values);
  return bytes;
}

u64 model_bytes(const model::Model& model) {
  constexpr u64 kTextBytes = 256 << 10;
  const u64 tables = model::FixedDraws(model.program).empty() ? 0 : model::kMaxDrawTableBytes;
  return kModelCopies * (bytes_in(model.values) + bytes_in(model.program.code)) + kTextBytes +
         model.program.results.size() * kResultBytes + tables;
}

// The rows that wait for the reader, a slice more, and their messages.
u64 row_bytes(const Plan& plan) {
  constexpr u64 kMostValues = 3 << 19;
  const ModelProblem& model = *plan.problem.model;
  const u64 results = model.model.program.results.size();
  const u64 values =
      std::min(std::min(plan.samples.value, kMostValues) * results * kEstimateCopies, kMostValues);
  // Many results make a slice larger than was asked, since it holds a whole tile.
  const u64 tile_values = std::min(model.tile_samples, plan.samples.value) * results;
  return (values + 2 * tile_values) * sizeof(double) + 2 * tally_bytes(model) +
         kEstimateCopies * results * kResultBytes;
}

// Its rows, and each result's values in order with their weights.
u64 pilot_bytes(const Plan& pilot) {
  constexpr u64 kCopies = 4;
  return kCopies * pilot.samples.value * pilot.problem.model->model.program.results.size() * sizeof(double);
}

// Each thread of a CPU runs at least 16 samples at once. The tallies of a job that is not bulky are small, or
// else few.
u64 slice_bytes(const Plan& plan, const Device& device) {
  constexpr u64 kCellBytes = 16 * sizeof(double);
  constexpr u64 kSummaryBytes = kCellBytes + kExtremesRoom + 8 * sizeof(Moments);
  constexpr u64 kUncountedBytes = 2 << 20;  // That much belongs to the thread, whatever job it runs.
  const ModelProblem& model = *plan.problem.model;
  u64 thread = model.sums() * kSummaryBytes;
  for (const model::Table& table : model.model.program.tables) {
    if (table.writable) thread += table.size * kCellBytes;
  }
  const u64 threads = device.kind == DeviceKind::kCpu && thread > kUncountedBytes ? device.workers : 0;
  const u64 tallies = plan.bulky ? most_slices_out(model, device.slots) : 0;
  return threads * thread + tallies * tally_bytes(model);
}

u64 milestone_bytes(const Plan& plan) {
  constexpr u64 kMilestones = 512;
  const ModelProblem* model = plan.problem.model.get();
  const u64 results = model != nullptr ? model->sums() + model->model.program.reports.size() : 1;
  return std::min<u64>(Milestones::most_kept(results) + 1, kMilestones) * results * kResultBytes;
}

// The sums of each replicate and each level of the merge, the tails, and the results at each milestone.
u64 ledger_bytes(const Plan& plan) {
  constexpr u64 kSetsOfExtremes = 3;
  constexpr u64 kBinCopies = 4;  // With an unfinished tile's, and what an estimate reads from them.
  const u64 milestones =
      plan.tolerance || plan.forecast_tolerance || plan.history ? milestone_bytes(plan) : 0;
  if (!plan.problem.model) return milestones + plan.layout.replicates() * sizeof(u64);
  const ModelProblem& model = *plan.problem.model;
  return milestones +
         (most_blocks(model, plan.layout, plan.samples.value) + 2) * model.sums() * sizeof(Moments) +
         model.model.program.results.size() * kSetsOfExtremes * kExtremesRoom +
         kBinCopies * bin_bytes(model, plan.layout);
}

u64 estimate_bytes(const Plan& plan) {
  const u64 history = plan.history ? milestone_bytes(plan) : 0;
  if (!plan.problem.model) return kEstimateCopies * (history + plan.layout.replicates() * sizeof(u64));
  const ModelProblem& model = *plan.problem.model;
  const model::Program& program = model.model.program;
  return kEstimateCopies * (history + state_bytes(model, plan.layout, plan.samples.value) +
                            (program.results.size() + program.reports.size()) * kResultBytes);
}

u64 sampler_bytes(Sampler sampler, u32 dimensions, const std::vector<u32>& generating_vector) {
  return kModelCopies * bytes_in(generating_vector) +
         (info(sampler).quasi_random() ? kTableBytes * dimensions : 0);
}

}  // namespace

bool is_quick_to_check(const Request& request) {
  constexpr u64 kQuickBytes = 64 << 10;
  constexpr int kQuickSteps = 50'000;
  if (!request.model) return true;
  if (request.model->source.has_derivatives()) return false;
  if (source_bytes(request.model->source) > kQuickBytes || request.state.size() > kBriskStateBytes)
    return false;
  const std::optional<model::Model> model = model::compile_within(request.model->source, kQuickSteps);
  return model && is_quick_to_evaluate(*model);  // The check evaluates a few samples.
}

bool is_quick_to_evaluate(const model::Model& model) {
  constexpr int kQuickCost = 50'000;
  return model.program.cost <= kQuickCost;
}

bool is_quick_to_learn_from(const Plan& pilot) {
  constexpr u64 kQuickValues = 1 << 19;
  return !pilot.run().derived.source &&
         pilot.samples.value * pilot.problem.model->model.program.results.size() <= kQuickValues &&
         is_quick_to_evaluate(pilot.problem.model->model);
}

u64 bytes_while_waiting(const Request& request) {
  return kCallBytes + request.state.size() + bytes_in(request.generating_vector) +
         (request.model ? source_bytes(request.model->source) : 0);
}

// A state is split into records, and then read into a ledger that takes up to twice its size.
u64 bytes_while_checked_at_length(const Request& request) {
  constexpr u64 kCheckBytes = u64{96} << 20;
  return bytes_while_waiting(request) + kCheckBytes + 3 * request.state.size();
}

u64 bytes_while_running(const Plan& plan, const Device& device) {
  if (plan.sequel) return pilot_bytes(plan) + bytes_while_running(*plan.sequel, device);
  const Problem& problem = plan.problem;
  const Sampling& sampling = problem.sampling;
  return kCallBytes + sampler_bytes(sampling.sampler, problem.dimensions(), sampling.generating_vector) +
         (problem.model ? model_bytes(problem.model->model) + slice_bytes(plan, device) : 0) +
         (problem.rows ? row_bytes(plan) : ledger_bytes(plan) + estimate_bytes(plan));
}

u64 bytes_while_running(const PointsRequest& request) {
  constexpr u64 kBatchBytes = 1 << 20;
  return kBatchBytes + sampler_bytes(request.sampler, request.dimensions, request.generating_vector);
}

}  // namespace mcpi
