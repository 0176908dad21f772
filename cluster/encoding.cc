#include "cluster/encoding.h"

#include <algorithm>
#include <type_traits>

#include "engine/state/bytes.h"

namespace mcpi::cluster {
namespace {

template <class T>
std::string to_bytes(const std::vector<T>& items) {
  static_assert(std::is_trivially_copyable_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

template <class T>
std::vector<T> from_bytes(const std::string& bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
  return items;
}

// Compiling works out constants with the machine's own maths library, so two ranks could differ.
u64 checksum_of(const model::Model& model) {
  return checksum(model::listing(model.program) + to_bytes(model.values));
}

void encode_model(const ModelProblem& problem, wire::Model& out) {
  const model::Source& source = problem.source;
  out.set_text(source.text);
  out.mutable_variables()->Assign(source.variables.begin(), source.variables.end());
  for (const auto& [name, value] : source.settings) {
    wire::Model::Setting& setting = *out.add_settings();
    setting.set_name(name);
    setting.set_value(value);
  }
  for (const auto& [name, values] : source.data) {
    wire::Model::Data& data = *out.add_data();
    data.set_name(name);
    data.mutable_values()->Assign(values.begin(), values.end());
  }
  for (const auto [x, y] : problem.pairs) {
    wire::Model::Pair& pair = *out.add_pairs();
    pair.set_x(x);
    pair.set_y(y);
  }
  out.set_precision(static_cast<u32>(problem.precision));
  out.set_tile_samples(problem.tile_samples);
  out.set_checksum(checksum_of(problem.model));
}

ModelProblem decode_model(const wire::Model& in) {
  model::Source source{in.text(), {in.variables().begin(), in.variables().end()}};
  for (const auto& setting : in.settings()) source.settings.push_back({setting.name(), setting.value()});
  for (const auto& data : in.data()) {
    source.data.push_back({data.name(), {data.values().begin(), data.values().end()}});
  }
  model::Model model = model::compile(source);
  if (checksum_of(model) != in.checksum()) {
    fail(Error::Kind::kFailed, "the ranks' maths libraries disagree on the model's constants");
  }
  ModelProblem problem{.source = std::move(source),
                       .model = std::move(model),
                       .precision = static_cast<Precision>(in.precision()),
                       .tile_samples = in.tile_samples()};
  for (const auto& pair : in.pairs()) problem.pairs.push_back({pair.x(), pair.y()});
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
          .slice_time = Seconds(device.slice_seconds())};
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
  if (problem.model) encode_model(*problem.model, *out.mutable_model());
  return out;
}

Problem decode(const wire::Problem& problem) {
  return {{static_cast<Sampler>(problem.sampler()),
           problem.seed(),
           {problem.generating_vector().begin(), problem.generating_vector().end()}},
          problem.has_model() ? std::make_shared<ModelProblem>(decode_model(problem.model())) : nullptr};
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
  out.mutable_hits()->Assign(tally.hits.begin(), tally.hits.end());
  out.set_seconds(tally.time.count());
  for (const std::vector<TileBlock>& blocks : tally.blocks) {
    wire::Tally::Replicate& replicate = *out.add_replicates();
    for (const auto& [level, moments] : blocks) {
      wire::TileBlock& block = *replicate.add_blocks();
      block.set_level(level);
      block.set_results(to_bytes(moments.results));
      block.set_pairs(to_bytes(moments.pairs));
    }
  }
  return out;
}

Tally decode(const wire::Tally& tally) {
  Tally out{{tally.hits().begin(), tally.hits().end()}, Seconds(tally.seconds())};
  for (const wire::Tally::Replicate& replicate : tally.replicates()) {
    std::vector<TileBlock>& blocks = out.blocks.emplace_back();
    for (const wire::TileBlock& block : replicate.blocks()) {
      blocks.push_back(
          {block.level(), {from_bytes<Moments>(block.results()), from_bytes<CoMoments>(block.pairs())}});
    }
  }
  return out;
}

}  // namespace mcpi::cluster
