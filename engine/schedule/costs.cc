#include "engine/schedule/costs.h"

#include <algorithm>
#include <span>

namespace mcpi {
namespace {

constexpr u64 kCallBytes = 64 << 10;

// A quasi-random sampler's tables, for each dimension.
constexpr u64 kTableBytes = 128;

// A model lies in the plan, and in a cluster's message to its ranks.
constexpr u64 kModelCopies = 2;

// What an estimate carries lies in the job, in the message being written, on the wire, and in the next one.
constexpr u64 kEstimateCopies = 4;

template <class T>
u64 bytes_in(const std::vector<T>& items) {
  return std::span(items).size_bytes();
}

u64 source_bytes(const model::Source& source) {
  u64 bytes =
      source.text.size() + bytes_in(source.variables) + bytes_in(source.settings) + bytes_in(source.data);
  for (const std::string& variable : source.variables) bytes += variable.size();
  for (const model::Setting& setting : source.settings) bytes += setting.name.size();
  for (const model::Data& data : source.data) bytes += data.name.size() + bytes_in(data.values);
  return bytes;
}

u64 model_bytes(const model::Model& model) {
  constexpr u64 kTextBytes = 256 << 10;
  constexpr u64 kPoissonTableBytes = 4 << 20;
  const std::vector<model::Instruction>& code = model.program.code;
  const bool tabulates = std::ranges::count(code, model::Op::kDrawFixedPoisson, &model::Instruction::op) > 0;
  return kModelCopies * (bytes_in(model.values) + bytes_in(code)) + kTextBytes +
         (tabulates ? kPoissonTableBytes : 0);
}

// The rows that wait for the reader, a slice more, and their messages.
u64 row_bytes(const Plan& plan) {
  constexpr u64 kMostValues = 3 << 19;
  const u64 results = plan.problem.model->model.program.results.size();
  return std::min(std::min(plan.samples.value, kMostValues) * results * kEstimateCopies, kMostValues) *
         sizeof(double);
}

// The sums of each replicate and each level of the merge, and the results at each milestone.
u64 estimate_bytes(const Plan& plan) {
  constexpr u64 kLevels = 64;
  constexpr u64 kMilestones = 512;
  constexpr u64 kMostHistory = 8192;
  constexpr u64 kResultBytes = 200;
  const ModelProblem* model = plan.problem.model.get();
  const u64 sums = model != nullptr ? model->sums() : 1;
  const u64 state = sums * (plan.layout.replicates() + kLevels) * sizeof(Moments);
  const u64 history = std::min(sums * kMilestones, kMostHistory) * kResultBytes;
  if (plan.history) return kEstimateCopies * (state + history);
  return kEstimateCopies * state + (plan.tolerance || plan.forecast_tolerance ? history : 0);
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
  if (source_bytes(request.model->source) > kQuickBytes) return false;
  const std::optional<model::Model> model = model::compile_within(request.model->source, kQuickSteps);
  return model && is_quick_to_evaluate(*model);  // The check evaluates a few samples.
}

bool is_quick_to_evaluate(const model::Model& model) {
  constexpr int kQuickCost = 50'000;
  return model.program.cost <= kQuickCost;
}

u64 bytes_while_waiting(const Request& request) {
  return kCallBytes + request.state.size() + bytes_in(request.generating_vector) +
         (request.model ? source_bytes(request.model->source) : 0);
}

u64 bytes_while_running(const Plan& plan) {
  const Problem& problem = plan.problem;
  const Sampling& sampling = problem.sampling;
  return kCallBytes + sampler_bytes(sampling.sampler, problem.dimensions(), sampling.generating_vector) +
         (problem.model ? model_bytes(problem.model->model) : 0) +
         (problem.rows ? row_bytes(plan) : estimate_bytes(plan));
}

u64 bytes_while_running(const PointsRequest& request) {
  constexpr u64 kBatchBytes = 1 << 20;
  return kBatchBytes + sampler_bytes(request.sampler, request.dimensions, request.generating_vector);
}

}  // namespace mcpi
