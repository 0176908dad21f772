#include "tests/released/pins.h"

#include <gnu/libc-version.h>

#include <sstream>

#include "engine/job/job.h"
#include "engine/state/fingerprint.h"
#include "tests/support/await.h"

namespace mcpi::test {
namespace {

constexpr std::array kReleasedSamplers = {Sampler::kPhilox, Sampler::kSobol, Sampler::kSfc32,
                                          Sampler::kLattice, Sampler::kMrg31k3p};

Request pinned_request(Sampler sampler, u64 tile) {
  Request request{.sampler = sampler, .seed = 20, .samples = 7 * tile + 5};
  if (info(sampler).quasi_random()) request.replicates = 2;
  return request;
}

}  // namespace

std::map<std::string, std::string> sections_of(std::string_view file) {
  std::map<std::string, std::string> sections;
  std::istringstream lines{std::string(file)};
  std::string name;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("== ")) {
      name = line.substr(3);
    } else {
      sections[name] += line + "\n";
    }
  }
  return sections;
}

const std::map<std::string, std::string>& pinned_files() {
  static const auto kFiles = [] {
    const std::map<std::string, std::string> by_path = {
#include "tests/released/files.inc"
    };
    std::map<std::string, std::string> by_name;
    for (const auto& [path, text] : by_path) by_name[path.substr(std::size("tests/data/") - 1)] = text;
    return by_name;
  }();
  return kFiles;
}

std::map<std::string, model::Source> pinned_models() {
  std::map<std::string, model::Source> models;
  for (const auto& [name, text] : sections_of(pinned_files().at("0.2.0/models.txt"))) {
    models[name].text = text;
    if (text.find("param y[]") != std::string::npos) models[name].data = {{"y", {4.5, 5.25, 6, 5.125}}};
  }
  return models;
}

std::string lowering_of(const model::Source& source) {
  const ModelProblem problem = make_model_problem(source, Precision::kDouble);
  const Fingerprint fingerprint(problem.model);
  return fmt::format("tiles of {} in double, {} in single\nchecksum of values {}\n{}", problem.tile_samples,
                     make_model_problem(source, Precision::kSingle).tile_samples,
                     checksum(fingerprint.values), fingerprint.listing);
}

std::map<std::string, Request> pinned_requests() {
  std::map<std::string, Request> requests;
  const auto add = [&](const std::string& name, const model::Source& source, Sampler sampler, bool single) {
    const Precision precision = single ? Precision::kSingle : Precision::kDouble;
    const ModelProblem problem = make_model_problem(source, precision);
    if (std::cmp_greater(problem.model.program.dimension, info(sampler).max_dimensions)) return;
    Request request = pinned_request(sampler, problem.tile_samples);
    request.model = {source, precision};
    requests[fmt::format("{} {} {}", name, info(sampler).name, single ? "single" : "double")] = request;
  };

  const std::map<std::string, model::Source> models = pinned_models();
  std::size_t turn = 0;
  for (const auto& [name, source] : models) {
    for (const bool single : {false, true}) {
      add(name, source, kReleasedSamplers.at(turn++ % kReleasedSamplers.size()), single);
    }
  }
  for (const Sampler sampler : kReleasedSamplers) {
    requests[fmt::format("pi {}", info(sampler).name)] = pinned_request(sampler, 1 << 16);
    for (const bool single : {false, true}) add("draws", models.at("draws"), sampler, single);
  }
  return requests;
}

std::string platform_of(const Device& device) {
  if (device.is_opencl()) return device.architecture;
  if (device.kind == DeviceKind::kGpu) return fmt::format("{}-cuda-" MCPI_CUDA_RELEASE, device.architecture);
  if (device.architecture == "SCALAR") return fmt::format("SCALAR-glibc-{}", gnu_get_libc_version());
  // glibc's vector functions start from approximate reciprocals, in which the makers differ.
  return fmt::format("{}-{}-glibc-{}", device.architecture, __builtin_cpu_is("amd") ? "amd" : "intel",
                     gnu_get_libc_version());
}

Estimate run_by_tiles(Backend& backend, const Request& request, u64 most_slices) {
  Job job(make_plan(request, {}), request.state);
  const auto kernel =
      await<std::shared_ptr<Kernel>>([&](auto done) { backend.prepare(job.problem(), std::move(done)); });
  for (; most_slices > 0 && job.has_work(); --most_slices) {
    const Job::Work work = job.take(request.model ? 1 : 1 << 16);
    job.deliver(work, await<Tally>([&](auto done) { kernel->run(work.slice, std::move(done)); }));
  }
  return job.estimate(backend.device(), Seconds(1), job.stop_reason({}));
}

std::string sums_of(const Summary& summary) {
  std::string lines;
  for (const Result& result : summary.results) {
    lines += fmt::format("{:a} {:a}\n", result.value, result.standard_error);
  }
  return lines;
}

}  // namespace mcpi::test
