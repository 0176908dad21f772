#include "cluster/encoding.h"

#include <algorithm>
#include <type_traits>

#include "model/ir/verify.h"

namespace mcpi::cluster {
namespace {

template <class T>
std::string to_bytes(const std::vector<T>& items) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <class T>
void from_bytes(const std::string& bytes, std::vector<T>& items) {
  items.resize(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
}

void encode_model(const ModelProblem& problem, wire::Model& out) {
  const model::Program& program = problem.model.program;
  out.set_registers(to_bytes(program.registers));
  out.set_tables(to_bytes(program.tables));
  out.set_code(to_bytes(program.code));
  for (const model::Result& result : program.results) {
    wire::Model::Result& added = *out.add_results();
    added.set_value(result.value);
    added.set_table(result.table);
    added.set_cell(result.cell);
    added.set_constant(result.constant);
    added.set_indicator(result.indicator);
  }
  out.set_binnings(to_bytes(program.binnings));
  out.set_learned(program.learned);
  out.set_dimension(program.dimension);
  out.set_cost(program.cost);
  out.set_values(to_bytes(problem.model.values));
  out.set_precision(static_cast<u32>(problem.precision));
  out.set_pairs(to_bytes(problem.pairs));
  out.set_tile_samples(problem.tile_samples);
}

ModelProblem decode_model(const wire::Model& in) {
  ModelProblem problem{.precision = static_cast<Precision>(in.precision()),
                       .tile_samples = in.tile_samples()};
  from_bytes(in.pairs(), problem.pairs);
  from_bytes(in.values(), problem.model.values);

  model::Program& program = problem.model.program;
  from_bytes(in.registers(), program.registers);
  from_bytes(in.tables(), program.tables);
  from_bytes(in.code(), program.code);
  for (const wire::Model::Result& result : in.results()) {
    program.results.push_back({.value = result.value(),
                               .table = result.table(),
                               .cell = result.cell(),
                               .constant = result.constant(),
                               .indicator = result.indicator()});
  }
  program.values = static_cast<int>(problem.model.values.size());
  from_bytes(in.binnings(), program.binnings);
  program.learned = in.learned();
  program.dimension = in.dimension();
  program.cost = in.cost();
  model::verify(program);
  return problem;
}

}  // namespace

wire::Device encode(const Backend& backend) {
  const Device& device = backend.device();
  wire::Device out;
  out.set_kind(static_cast<u32>(device.kind));
  out.set_id(device.id);
  out.set_name(device.name);
  out.set_architecture(device.architecture);
  out.set_workers(device.workers);
  out.set_slots(device.slots);
  out.set_slice_seconds(device.slice_time.count());
  out.set_may_hang(device.may_hang);
  out.set_slow_doubles(device.slow_doubles);
  out.set_doubles(device.doubles);
  out.set_platform(device.platform);
  out.set_driver(device.driver);
  *out.mutable_usage() = encode_usage(backend);
  return out;
}

Device decode(const wire::Device& device) {
  return {.kind = static_cast<DeviceKind>(device.kind()),
          .id = device.id(),
          .name = device.name(),
          .architecture = device.architecture(),
          .workers = device.workers(),
          .slots = device.slots(),
          .slice_time = Seconds(device.slice_seconds()),
          .may_hang = device.may_hang(),
          .slow_doubles = device.slow_doubles(),
          .doubles = device.doubles(),
          .platform = device.platform(),
          .driver = device.driver()};
}

wire::Usage encode_usage(const Backend& backend) {
  const CompileCounts counts = backend.compile_counts();
  wire::Usage out;
  out.set_memory_used(backend.memory_used());
  out.set_compiles(counts.compiles);
  out.set_cache_hits(counts.cache_hits);
  out.set_compile_seconds(counts.time.count());
  return out;
}

wire::Error encode(const Error& error) {
  wire::Error out;
  out.set_kind(static_cast<u32>(error.kind()));
  out.set_message(error.what());
  return out;
}

Error decode(const wire::Error& error) { return {static_cast<Error::Kind>(error.kind()), error.message()}; }

wire::Problem encode(const Problem& problem) {
  const Sampling& sampling = problem.sampling;
  wire::Problem out;
  out.set_sampler(static_cast<u32>(sampling.sampler));
  out.set_seed(sampling.seed);
  out.mutable_generating_vector()->Assign(sampling.generating_vector.begin(),
                                          sampling.generating_vector.end());
  out.set_replicates(problem.replicates);
  out.set_rows(problem.rows);
  out.set_owner(problem.owner);
  if (problem.model) encode_model(*problem.model, *out.mutable_model());
  return out;
}

Problem decode(const wire::Problem& problem) {
  return {{static_cast<Sampler>(problem.sampler()),
           problem.seed(),
           {problem.generating_vector().begin(), problem.generating_vector().end()}},
          problem.has_model() ? std::make_shared<ModelProblem>(decode_model(problem.model())) : nullptr,
          problem.replicates(),
          problem.rows(),
          problem.owner()};
}

wire::Slice encode(const Slice& slice) {
  wire::Slice out;
  out.set_begin(slice.begin);
  out.set_end(slice.end);
  out.set_first_replicate(slice.first_replicate);
  out.set_replicates(slice.replicates);
  return out;
}

Slice decode(const wire::Slice& slice) {
  return {slice.begin(), slice.end(), slice.first_replicate(), slice.replicates()};
}

wire::Tally encode(const Tally& tally) {
  wire::Tally out;
  std::apply([&](const auto&... part) { (out.add_parts(to_bytes(part)), ...); }, Tally::parts(tally));
  out.set_seconds(tally.time.count());
  return out;
}

Tally decode(const wire::Tally& tally) {
  Tally out{.time = Seconds(tally.seconds())};
  int index = 0;
  std::apply([&](auto&... part) { (from_bytes(tally.parts().at(index++), part), ...); }, Tally::parts(out));
  return out;
}

}  // namespace mcpi::cluster
